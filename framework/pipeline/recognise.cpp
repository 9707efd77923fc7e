#include "pipeline/recognise.hpp"

#include "io/input_file.hpp"
#include "io/locations.hpp"
#include "plugins/services.hpp"

#include <stallscope/context.hpp>

#include <fmt/core.h>

#include <filesystem>

namespace stallscope::host {
namespace {

constexpr std::size_t glance_bytes = std::size_t{1} << 13U;
constexpr std::size_t first_bytes = std::size_t{1} << 16U;
constexpr std::size_t brief_bytes = std::size_t{1} << 20U;
constexpr std::size_t window_bytes = std::size_t{1} << 24U;

Recognition ask(const Readers& readers, const std::string& path, bool is_folder, std::string_view bytes,
                std::string_view text) {
    const ss_probe probe{sizeof(ss_probe), is_folder ? 1 : 0, detail::to_c(path), detail::to_c(bytes),
                         detail::to_c(text)};
    Recognition best;
    for (const PluginInfo* reader : readers) {
        const auto function = reader->functions->recognise;
        const std::int32_t match = function != nullptr ? function(&probe) : SS_UNKNOWN;
        if (match == SS_FAILED) {
            best.faults.emplace_back(
                last_error().status, "",
                fmt::format("the reader \"{}\" failed to examine it: {}", reader->name, last_error().message));
        } else if (match == SS_UNREAD) {
            best.unread = last_error().message;
        } else if (match > SS_UNKNOWN) {
            best.bidders.push_back(reader);
            if (match >= SS_LIKELY) {
                best.sure.push_back(reader);
            }
            if (match > best.match) {
                best.reader = reader;
                best.match = match;
            }
        }
    }
    if (best.match >= SS_LIKELY && !is_bundled(*best.reader)) { // a user's plugin may read what we do not
        best.unread.clear();
    } else if (!best.unread.empty()) {
        best.reader = nullptr;
        best.match = SS_UNKNOWN;
    }
    return best;
}

bool is_settled(const Recognition& answer) { return answer.match >= SS_LIKELY || !answer.unread.empty(); }

/// Goes on through a long text, as far as a header may lie.
void search_further(Recognition& answer, const std::string& path, const Readers& readers, std::string_view bytes) {
    constexpr std::size_t usual_line_at_most = 256;
    const std::size_t most_lines = limit("preamble-lines");
    InputFile file(path, {.text = true, .on_damage = [&](const std::string& reason) { answer.damage = reason; }});
    std::string window;
    for (std::size_t lines = 0, total = 0; total / usual_line_at_most < most_lines;) {
        const std::size_t carried = window.size();
        window.resize(carried + window_bytes);
        window.resize(carried + file.read(window.data() + carried, window_bytes));
        if (window.size() == carried) {
            return;
        }
        if (lines >= most_lines) {
            answer.obstacle = "no reader finds a header in it; if there is one, the lines above it are " +
                              past_limit("preamble-lines");
            return;
        }
        if (Recognition later = total == 0 ? Recognition() : ask(readers, path, false, bytes, window);
            later.match >= SS_LIKELY) {
            answer = std::move(later);
            return;
        }
        total += window.size() - carried;
        lines += static_cast<std::size_t>(std::ranges::count(window, '\n'));
        const std::size_t last_line = window.rfind('\n');
        window.erase(0, last_line == std::string::npos ? last_line : last_line + 1);
    }
}

} // namespace

Error Recognition::refusal(const std::string& name, bool is_folder, const Readers& asked) const {
    if (!unread.empty() || !damage.empty()) {
        return InputError(name, unread.empty() ? damage : unread);
    }
    if (!faults.empty()) {
        return {faults.front().status(), name, faults.front().what()};
    }
    std::vector<std::string> names;
    names.reserve(asked.size());
    for (const PluginInfo* candidate : asked) {
        names.push_back(candidate->name);
    }
    return InputError(name, !obstacle.empty()
                                ? obstacle
                                : fmt::format("no reader knows this {} (asked: {})",
                                              is_folder ? "folder, or any file in it" : "file", join(names, ", ")));
}

Recognition ask_readers(const std::string& path, const Readers& readers, Effort effort) {
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
        return ask(readers, path, true, {}, {});
    }
    std::string damage;
    const DamageHandler remember = [&](const std::string& reason) { damage = reason; };
    InputFile as_bytes(path, {.text = false, .on_damage = remember});
    InputFile as_text(path, {.text = true, .on_damage = remember});
    for (std::size_t size = effort == Effort::glance ? glance_bytes : first_bytes;; size *= brief_bytes / first_bytes) {
        const std::string_view bytes = as_bytes.peek(size);
        const std::string_view text = as_text.peek(size);
        Recognition answer = ask(readers, path, false, bytes, text);
        answer.damage = damage;
        const bool whole = bytes.size() < size;
        if (whole && trim(text).empty()) {
            answer.obstacle = "the file is empty";
        }
        const bool is_binary = text.find('\0') != std::string_view::npos;
        const bool tried_enough = effort == Effort::glance || (effort == Effort::brief && answer.match == SS_UNKNOWN &&
                                                               (is_binary || size == brief_bytes));
        if (is_settled(answer) || whole || tried_enough) {
            return answer;
        }
        if (size == window_bytes) {
            if (answer.match == SS_UNKNOWN && !is_binary) {
                search_further(answer, path, readers, bytes);
            }
            return answer;
        }
    }
}

bool is_bundled(const PluginInfo& plugin) { return plugin.library.starts_with(bundled_plugin_folder()); }

} // namespace stallscope::host
