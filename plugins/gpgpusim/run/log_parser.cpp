// Reads the lines `key: numbers` of a visualizer log.
//
// Nothing marks where a sample begins, but each has one line of the clock, globalcyclecount. Every key keeps its side
// of that line, so counting clock lines gives each line's sample, and a missing line shifts nothing.
#include "skipped_lines.hpp"
#include "variable_builder.hpp"

#include <stallscope/display.hpp>
#include <stallscope/numbers.hpp>

#include <deque>

namespace stallscope::gpgpusim {
namespace {

constexpr std::string_view clock_key = "globalcyclecount";
constexpr std::string_view cflog_prefix = "cflog";
constexpr std::size_t most_keys = 4096;

/// The simulator's own lines from the clock to the end of a sample.
bool closes_sample(std::string_view key) {
    constexpr std::array<std::string_view, 5> keys{clock_key, "globalinsncount", "globaltotinsncount", "ldmemlatdist",
                                                   "stmemlatdist"};
    return std::ranges::find(keys, key) != keys.end();
}

struct Key {
    Key(std::string_view as_written, const Definition& definition, bool after)
        : spelling(as_written), builder(definition), is_clock(definition.key == clock_key),
          closes(closes_sample(definition.key)), follows_clock(after && !is_clock) {}

    std::string spelling;
    VariableBuilder builder;
    bool is_clock;
    bool closes;
    bool follows_clock;
    std::uint32_t clock_lines = 0; ///< when it last came
    Key* next = nullptr;           ///< the key that came after this one last time
    std::size_t line_length = 0;
    bool was_negative = false;
};

bool is_cflog(std::string_view key) {
    return key.starts_with(cflog_prefix) && key.size() > cflog_prefix.size() &&
           std::all_of(key.begin() + cflog_prefix.size(), key.end(), is_digit);
}

bool is_key(std::string_view text) {
    constexpr std::size_t longest = 200;
    return !text.empty() && text.size() <= longest && printable(text) == text;
}

class LogParser {
public:
    LogParser(Context& context, const std::string& path, const Definitions& definitions)
        : context_(context), definitions_(definitions), lines_(context, path, Input::allow_cut),
          skipped_(context, lines_) {}

    Log parse() {
        for (std::string_view line; lines_.next(line);) {
            take(line);
        }
        skipped_.finish();
        return finish();
    }

private:
    void take(std::string_view line) {
        Key* key = previous_ != nullptr ? previous_->next : nullptr;
        const bool expected = key != nullptr && line.size() > key->spelling.size() &&
                              line[key->spelling.size()] == ':' && line.starts_with(key->spelling);
        const std::size_t colon = expected ? key->spelling.size() : line.find(':');
        if (colon == std::string_view::npos) {
            if (!trim(line).empty()) {
                skipped_.add("expected \"key: numbers\"");
            }
            return;
        }
        if (!read_numbers(line.substr(colon + 1)) || numbers_.empty()) {
            return;
        }
        key = expected ? key : look_up(trim(line.substr(0, colon)));
        if (key == nullptr) {
            return;
        }
        if (lines_.unterminated() && line.size() < key->line_length) {
            skipped_.add("the log breaks off in it");
            return;
        }
        key->line_length = trim(line).size();
        record(*key);
    }

    void record(Key& key) {
        if (key.closes && key.follows_clock && key.clock_lines == clock_lines_ && previous_ != &key) {
            context_.warn(lines_.place(), "this sample has no globalcyclecount line; its cycle is estimated");
            ++clock_lines_;
        }
        key.clock_lines = clock_lines_;
        const std::uint32_t sample = clock_lines_ - (key.follows_clock ? 1 : 0);
        if (const std::string_view wanted = key.builder.add(sample, numbers_, has_commas_); !wanted.empty()) {
            skipped_.add(key.spelling + " takes " + std::string(wanted));
            return;
        }
        if (has_negative_ && !std::exchange(key.was_negative, true)) {
            context_.warn(lines_.place(), key.spelling + " is negative, and is kept so; the simulator's 32-bit "
                                                         "counter may have wrapped around");
        }
        clock_lines_ += key.is_clock ? 1 : 0;
        if (previous_ != nullptr) {
            previous_->next = &key;
        }
        previous_ = &key;
    }

    bool read_numbers(std::string_view text) {
        constexpr std::ptrdiff_t exact_digits = 18;
        const auto separates = [](char c) { return c == ' ' || c == '\t' || c == ','; };
        numbers_.clear();
        has_commas_ = has_negative_ = false;
        const char* const end = text.data() + text.size();
        for (const char* at = text.data(); at != end;) {
            if (separates(*at)) {
                has_commas_ = *at++ == ',' || has_commas_;
                continue;
            }
            const char* const start = at;
            std::int64_t whole = 0;
            for (; at != end && is_digit(*at) && at - start < exact_digits; ++at) {
                whole = (whole * 10) + (*at - '0');
            }
            if (at == end || separates(*at)) {
                numbers_.push_back(static_cast<double>(whole));
                continue;
            }
            at = std::find_if(at, end, separates);
            if (!read_unusual({start, at})) {
                return false;
            }
        }
        return true;
    }

    bool read_unusual(std::string_view word) {
        const auto number = parse_number(word);
        if (!number && !means_absent(word)) {
            skipped_.add("\"" + shortened(word, 40) + "\" is not a number");
            return false;
        }
        numbers_.push_back(number && std::isfinite(*number) ? *number : absent_number);
        has_negative_ = has_negative_ || numbers_.back() < 0;
        return true;
    }

    Key* look_up(std::string_view spelling) {
        const std::string lower = to_lower(spelling);
        if (const auto found = by_name_.find(lower); found != by_name_.end()) {
            return found->second;
        }
        if (!is_key(spelling)) {
            skipped_.add("expected \"key: numbers\"");
            return nullptr;
        }
        if (keys_.size() == most_keys) {
            throw InputError(lines_.place(), "a log may have at most " + std::to_string(most_keys) + " keys");
        }
        const Definition definition = definition_of(spelling, lower);
        Key*& key = by_name_[definition.key];
        if (key == nullptr) {
            key = &keys_.emplace_back(spelling, definition, follows_clock(definition));
        }
        return by_name_[lower] = key;
    }

    /// A new key is on the side of the line before it, except the latency, which opens a sample if nothing else does.
    bool follows_clock(const Definition& definition) const {
        const bool after = previous_ != nullptr && (previous_->is_clock || previous_->follows_clock);
        return after && !(definition.key == "averagemflatency" && previous_->closes);
    }

    Definition definition_of(std::string_view spelling, const std::string& lower) const {
        if (const Definition* known = find_definition(definitions_, lower)) {
            return *known;
        }
        if (is_cflog(lower)) {
            return {"CFLog" + lower.substr(cflog_prefix.size()), lower, Kind::sparse, Organisation::pairs, "builtin"};
        }
        return {.name = std::string(spelling), .key = lower, .source = "inferred"};
    }

    Log finish() {
        Log log;
        bool known = false;
        for (Key& key : keys_) {
            Variable variable = key.builder.finish();
            if (!variable.present.empty()) {
                known = known || variable.definition.source != "inferred";
                const bool cflog = variable.definition.organisation == Organisation::pairs;
                (cflog ? log.cflogs : log.variables).push_back(std::move(variable));
            }
        }
        if (!known) {
            throw InputError(lines_.input().path(), "no samples of a visualizer log were found, nor is this the "
                                                    "simulator's standard output or its gpgpu_inst_stats.txt");
        }
        if (const Variable* clock = log.find(clock_key); clock != nullptr && !clock->rows.empty()) {
            log.time = TimeAxis(clock->dense(clock->rows.begin()->second, clock->present.size()));
        } else {
            context_.warn(lines_.input().path(), "the log has no globalcyclecount line, so nothing can be plotted");
        }
        return log;
    }

    Context& context_;
    const Definitions& definitions_;
    LineReader lines_;
    SkippedLines skipped_;
    std::deque<Key> keys_;
    TextMap<Key*> by_name_;
    Key* previous_ = nullptr;
    std::uint32_t clock_lines_ = 0;

    // Of the current line.
    std::vector<double> numbers_;
    bool has_commas_ = false;
    bool has_negative_ = false;
};

} // namespace

Log read_log(Context& context, const std::string& path, const Definitions& definitions) {
    return LogParser(context, path, definitions).parse();
}

} // namespace stallscope::gpgpusim
