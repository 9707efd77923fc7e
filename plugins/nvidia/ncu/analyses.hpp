// The table `code`: what each kernel's machine code shows by itself.
#pragma once

#include "cubin.hpp"

#include <map>

namespace stallscope::ncu {

struct LoadedKernel {
    const Cubin* cubin = nullptr;
    Cubin::Function function;
    std::uint64_t address = 0;
};

class Analyses {
public:
    Analyses(Context& context, std::string path, SourceFiles& files);

    /// The key of a kernel's rows, which are made the first time that it has this shape. Nothing if it cannot be
    /// analysed.
    std::optional<std::int64_t> code_of(const LoadedKernel& kernel, const sass::Shape& shape, std::string_view name);
    /// Whether some kernel was analysed that has no source lines.
    bool lacks_lines() const { return lacks_lines_; }

private:
    /// A cubin's hash, a symbol of it, its address and its shape.
    using Key = std::tuple<std::size_t, std::size_t, std::uint64_t, sass::Shape>;

    void add_rows(const LoadedKernel& kernel, const sass::Shape& shape, std::string_view name);

    Context* context_;
    std::string path_;
    SourceFiles* files_;
    std::map<Key, std::optional<std::int64_t>> known_;
    Rows rows_;
    std::int64_t count_ = 0;
    bool lacks_lines_ = false;
};

/// Nothing for a block that no GPU could launch. An empty `grid` is unknown.
std::optional<sass::Shape> shape_of(const std::vector<std::int64_t>& block, const std::vector<std::int64_t>& grid);

} // namespace stallscope::ncu
