#pragma once

#include <stallscope/context.hpp>

namespace stallscope {

/// A file that appears, whole, once the run has succeeded. "-" is standard output. Each write is a call
/// to the host, so write blocks rather than cells.
class Output {
public:
    Output(Context& context, std::string_view path)
        : handle_(detail::check(detail::host->open_output(context.handle(), detail::to_c(path)))) {}

    void write(std::string_view bytes) {
        detail::check(detail::host->write_output(handle_.get(), detail::to_c(bytes)));
    }

    /// Writes `count` items in order, formatting runs of them in parallel: `format(out, first, last)` appends to `out`.
    template <class Format> void write_parallel(Context& context, std::size_t count, std::size_t run, Format format) {
        std::vector<std::string> blocks(2 * static_cast<std::size_t>(context.setting("jobs").integer(1)));
        std::vector<std::string> ready(blocks.size());
        const auto write_ready = [&] { std::ranges::for_each(ready, [&](const std::string& block) { write(block); }); };
        for (std::size_t start = 0; start < count; start += run * blocks.size()) {
            const std::size_t writing = start != 0 ? 1 : 0; // one thread writes the blocks before meanwhile
            context.parallel_for(writing + blocks.size(), [&](std::size_t task) {
                if (task < writing) {
                    write_ready();
                    return;
                }
                const std::size_t block = task - writing;
                const std::size_t first = std::min(count, start + (block * run));
                std::string out = std::move(blocks[block]); // neighbours in `blocks` share a cache line
                out.clear();
                format(out, first, std::min(count, first + run));
                blocks[block] = std::move(out);
            });
            ready.swap(blocks);
        }
        write_ready();
    }

private:
    detail::Owned<ss_output> handle_;
};

} // namespace stallscope
