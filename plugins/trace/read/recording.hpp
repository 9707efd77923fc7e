// What one file of a trace holds, in neutral terms.
#pragma once

#include "../vocabulary.hpp"

#include <stallscope/context.hpp>

#include <deque>
#include <map>

namespace stallscope::trace {

using Word = std::int32_t; ///< a text of the recording
inline constexpr Word no_word = absent_code;
inline constexpr std::int64_t unknown = absent_cell<std::int64_t>;
/// Times lie within this of 0, so that a time, its base and a duration add up without overflow.
inline constexpr std::int64_t farthest_time = 2'250'000'000'000'000'000;
using Extent = std::array<std::int64_t, 3>;

struct Event {
    std::int64_t start = unknown;
    std::int64_t duration = unknown;
    std::int64_t correlation = unknown;
    std::int64_t bytes = unknown;
    std::int32_t process = 0; ///< a key of `Recording::processes`
    std::int32_t gpu = absent_cell<std::int32_t>;
    Word track = no_word;
    Word name = no_word;
    Word detail = no_word;
    Word source = no_word;
    Kind kind = Kind::call;

    void set_times(std::int64_t first, std::int64_t last);
    void set_gpu(std::int64_t id) { gpu = std::in_range<std::int32_t>(id) ? static_cast<std::int32_t>(id) : 0; }
};

struct Device {
    std::string name;
    std::string arch;
};

class Recording {
public:
    std::string path;
    std::deque<Event> events;
    std::map<std::int32_t, std::optional<std::int32_t>> processes; ///< the rank of each, where the file tells
    std::map<std::int64_t, Device> devices;
    std::int64_t base_time = 0; ///< from which `start` counts
    std::int64_t pid = unknown; ///< tells two files of one process from two processes
    std::string why_no_work;
    std::size_t damaged = 0; ///< events left out
    bool cut_off = false;
    bool is_rocm = false;

    Word word(std::string_view text);
    std::string_view text(Word code) const { return code == no_word ? "" : texts_[static_cast<std::size_t>(code)]; }
    std::size_t word_count() const { return texts_.size(); }
    /// Such as "stream 7".
    Word track(std::string_view prefix, std::int64_t number);
    /// `grid` counts blocks, or work-items if so marked.
    Word launch_shape(Extent grid, const Extent& block, bool counts_items = false);

    /// Leaves out an event without sound times. A `kernel` gets the kind that its name tells.
    void add(Event event);
    /// Adds a user's range, or the operator that PyTorch describes in one.
    void add_range(Event event, std::string_view label);

private:
    TextMap<Word> codes_;
    std::vector<std::string_view> texts_;
    std::unordered_map<Word, Kind> kernel_kinds_;
};

/// An operator's `detail`, such as "bf16[4,8] bf16[8,2]", from lists of each input's sizes and type. No scalars.
std::string describe_inputs(std::string_view sizes, std::string_view types);

/// Makes `spans`, and `launches` if asked, from the files of one run.
void write_tables(Context& context, std::vector<Recording> recordings, bool with_launches = true);

} // namespace stallscope::trace
