// Slices as the page receives them: column by column, with text as positions in a list of words.
// page/src/data/report.ts has the types.
#pragma once

#include "slice.hpp"

namespace stallscope::html {

class Packer {
public:
    /// Gives the kernels of all these slices short names, so that each reads the same wherever it appears.
    Packer(const std::vector<SlicedView>& views, const Slice& launches);

    Json pack(const Slice& slice) const;
    Json pack(const SlicedView& sliced) const;

private:
    Json pack(const Column& column, const std::vector<Part>& parts) const;

    TextMap<std::string> short_names_;
};

} // namespace stallscope::html
