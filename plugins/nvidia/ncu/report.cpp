#include "report.hpp"

#include "metric_names.hpp"
#include "result.hpp"

#include <stallscope/input.hpp>

#include <cstring>

namespace stallscope::ncu {
namespace {

namespace block_field {
constexpr Tag source_count = 1, strings = 4, payload_bytes = 5, process = 6;
} // namespace block_field

/// Streams the messages of a report, holding one at a time.
class Messages {
public:
    Messages(Context& context, const std::string& path) : input_(context, path, Input::bytes | Input::allow_cut) {
        take(report_magic.size());
    }

    /// Valid until the next call. Nothing at the end of the file.
    std::optional<std::string_view> next() {
        start_ = offset_;
        std::uint32_t size = 0;
        if (!take(sizeof size)) {
            return std::nullopt;
        }
        std::memcpy(&size, buffer_.data(), sizeof size);
        return take(size) ? std::optional(std::string_view(buffer_.data(), size)) : std::nullopt;
    }

    /// The buffer grows with what the file really holds, so a wild size costs nothing.
    bool take(std::size_t bytes) {
        constexpr std::size_t piece_bytes = std::size_t{1} << 20U;
        for (std::size_t have = 0; have < bytes;) {
            const std::size_t piece = std::min(bytes - have, piece_bytes);
            buffer_.resize(std::max(buffer_.size(), have + piece));
            const std::size_t got = input_.read(buffer_.data() + have, piece);
            offset_ += got;
            have += got;
            if (got < piece) {
                return false;
            }
        }
        return true;
    }

    std::size_t offset() const { return offset_; }
    /// Of the message asked for last.
    std::size_t start() const { return start_; }

private:
    Input input_;
    std::string buffer_;
    std::size_t start_ = 0;
    std::size_t offset_ = 0;
};

/// The string tables of all blocks, as one list.
class MetricNames {
public:
    struct Name {
        std::string_view text;
        bool is_detailed = false; ///< more than its total is needed
        std::optional<std::size_t> counter{};
        std::size_t last_launch = std::string_view::npos; ///< that had this metric
    };

    void add(std::string_view table) {
        each_field(table, 1, [&](std::string_view text) {
            auto found = distinct_.find(text);
            if (found == distinct_.end()) {
                found = distinct_.try_emplace(std::string(text)).first;
                found->second = {found->first, describes_code(text) || text == opcodes_metric ||
                                                   text == device_name_metric || text == major_metric};
            }
            list_.push_back(&found->second);
        });
    }
    Name* find(std::uint64_t index) const { return index < list_.size() ? list_[index] : nullptr; }

private:
    TextMap<Name> distinct_;
    std::vector<Name*> list_;
};

/// A result whose metrics still go by their place in the string table, because a later block may name them.
struct Unnamed {
    Result result;
    std::vector<std::pair<std::uint64_t, double>> totals;
    /// The messages of the metrics that are detailed, or may turn out to be.
    std::vector<std::pair<std::uint64_t, std::string>> details;
    std::uint64_t last_detailed_name = 0;
};

class ReportReader {
public:
    ReportReader(Context& context, const std::string& path, Profile& profile)
        : context_(&context), path_(path), profile_(&profile), messages_(context, path),
          modules_(profile.code().files()), analyses_(context, path, profile.code().files()) {}

    void read() {
        bool is_whole = false;
        try {
            is_whole = read_blocks();
            resolve_details(true);
        } catch (const protozero::exception&) {
            throw InputError(path_, "the report is damaged near byte " + std::to_string(messages_.start()));
        }
        const std::string cut = "the report is cut off at byte " + std::to_string(messages_.offset());
        if (results_.empty()) {
            throw InputError(path_, is_whole ? "the report holds no launch; no kernel was profiled"
                                             : cut + ", before the end of its first launch");
        }
        if (!is_whole) {
            context_->warn(path_, cut + ", as when the profiler is killed; whole launches read: " +
                                      std::to_string(results_.size()));
        }
        add_launches();
        if (analyses_.lacks_lines() && profile_->code().empty()) {
            context_->note(path_, "no source lines; compile with nvcc -lineinfo");
        }
    }

private:
    /// False if the file ends inside a block.
    bool read_blocks() {
        if (!messages_.next()) { // the file's header holds only a version
            return false;
        }
        while (const auto header = messages_.next()) {
            if (header->empty() || !read_block(std::string(*header))) {
                return false;
            }
        }
        return messages_.offset() == messages_.start();
    }

    bool read_block(const std::string& header) {
        const std::size_t end = messages_.offset() + number_field(header, block_field::payload_bytes).value_or(0);
        const std::string_view process = bytes_field(header, block_field::process);
        names_.add(bytes_field(header, block_field::strings));
        const auto read_each = [&](Tag count, const auto& take) {
            for (auto left = number_field(header, count).value_or(0); left != 0; --left) {
                const auto message = messages_.next();
                if (!message || message->empty()) { // a crash can leave zeros where the rest was to go
                    return false;
                }
                take(*message);
            }
            return true;
        };
        bool is_whole = read_each(block_field::source_count,
                                  [&](auto source) { modules_.add(number_field(process, 1).value_or(0), source); });
        for (const ResultKind& kind : result_kinds) {
            is_whole = is_whole && read_each(kind.count, [&](auto result) { add_result(kind, result, process); });
        }
        return is_whole && messages_.take(end - std::min(end, messages_.offset())); // kinds that are yet to come
    }

    void add_result(const ResultKind& kind, std::string_view message, std::string_view process) {
        const std::size_t expected = results_.empty() ? 0 : results_.back().totals.size();
        Unnamed& added = results_.emplace_back();
        added.result = describe_result(kind, message, process);
        added.totals.reserve(expected);
        each_field(message, kind.metrics, [&](std::string_view metric) {
            constexpr std::size_t just_a_number = 20; // bytes
            const std::uint64_t index = number_field(metric, 1).value_or(0);
            added.totals.emplace_back(index, total_of(metric).number);
            const auto* name = names_.find(index);
            if (name == nullptr ? metric.size() > just_a_number : name->is_detailed) {
                added.last_detailed_name = std::max(added.last_detailed_name, index);
            }
            if (name == nullptr || name->is_detailed) {
                added.details.emplace_back(index, metric);
            }
        });
        resolve_details(false);
    }

    /// Tabulates and frees the instances of each result, in order, as soon as their names are known.
    void resolve_details(bool at_end) {
        for (; resolved_ < results_.size(); ++resolved_) {
            Unnamed& next = results_[resolved_];
            if (!at_end && names_.find(next.last_detailed_name) == nullptr) {
                return;
            }
            resolve(resolved_, next);
            next.details = {};
            next.result.code = {};
        }
    }

    void resolve(std::size_t number, Unnamed& unnamed) {
        constexpr double volta = 7;
        auto& [launch, record] = unnamed.result;
        bool has_fixed_width = true;
        for (const auto& [index, metric] : unnamed.details) {
            auto* name = names_.find(index);
            if (name == nullptr || !name->is_detailed || std::exchange(name->last_launch, number) == number) {
                continue;
            }
            if (name->text == device_name_metric) {
                launch.device = total_of(metric).text;
            } else if (name->text == major_metric) {
                has_fixed_width = total_of(metric).number >= volta;
            } else if (name->text == opcodes_metric) {
                each_instance(metric, [&](const Value& opcode, const Value& count) {
                    unnamed.result.launch.opcodes.emplace_back(opcode.text, count.number);
                });
            } else {
                record.metrics.emplace_back(name->text, metric);
            }
        }
        if (profile_->wants(number, launch)) {
            Code code = modules_.code(record, has_fixed_width);
            profile_->code().add(number, code);
            analyse_code(launch, record);
        }
    }

    void analyse_code(Launch& launch, const CodeRecord& record) {
        const auto kernel = modules_.kernel(record);
        const auto shape = shape_of(launch.block, launch.grid);
        launch.debug_build = kernel && kernel->cubin->is_debug_build();
        if (kernel && shape) {
            launch.code = analyses_.code_of(*kernel, *shape, launch.kernel);
        }
    }

    void add_launches() {
        std::size_t nameless = 0;
        for (; !results_.empty(); results_.pop_front()) {
            Launch& launch = results_.front().result.launch;
            launch.counters.reserve(results_.front().totals.size());
            for (const auto& [index, total] : results_.front().totals) {
                auto* name = names_.find(index);
                if (name == nullptr) {
                    ++nameless;
                } else if (!std::isnan(total)) {
                    name->counter = name->counter ? *name->counter : profile_->counter(name->text);
                    launch.set(*name->counter, total);
                }
            }
            profile_->add(std::move(launch));
        }
        if (nameless != 0) {
            context_->note(path_,
                           "skipped " + std::to_string(nameless) + " values whose names the report does not hold");
        }
    }

    Context* context_;
    std::string path_;
    Profile* profile_;
    Messages messages_;
    MetricNames names_;
    Modules modules_;
    Analyses analyses_;
    std::deque<Unnamed> results_;
    std::size_t resolved_ = 0;
};

} // namespace

void read_report(Context& context, const std::string& path, Profile& profile) {
    ReportReader(context, path, profile).read();
}

} // namespace stallscope::ncu
