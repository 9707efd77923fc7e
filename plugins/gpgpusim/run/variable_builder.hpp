// Sorts the numbers on a key's lines into the rows of its variable.
#pragma once

#include "log.hpp"

namespace stallscope::gpgpusim {

using Numbers = std::span<const double>;

class VariableBuilder {
public:
    /// If the definition's source is "inferred", the shape is worked out from all the lines, at the end.
    explicit VariableBuilder(Definition definition);
    VariableBuilder(const VariableBuilder&) = delete; // the cursor points into the variable
    VariableBuilder& operator=(const VariableBuilder&) = delete;
    VariableBuilder(VariableBuilder&&) = delete;
    VariableBuilder& operator=(VariableBuilder&&) = delete;
    ~VariableBuilder() = default;

    /// Takes a line of the given sample, or of the next free one. Returns what a line should hold, if this one does
    /// not.
    std::string_view add(std::uint32_t sample, Numbers numbers, bool has_commas);
    Variable finish();

private:
    struct HeldLine {
        std::uint32_t sample;
        std::uint32_t count;
    };

    std::string_view place(std::uint32_t sample, Numbers numbers);
    bool place_indexed(std::uint32_t sample, Numbers numbers, std::size_t indices);
    bool place_pairs(std::uint32_t sample, Numbers numbers);
    void infer_shape();
    std::uint32_t claim(std::uint32_t sample);
    Row& row(RowId id);

    Variable variable_;
    std::map<RowId, Row>::iterator cursor_ = variable_.rows.end();
    bool holding_;
    std::vector<HeldLine> held_lines_;
    std::vector<double> held_numbers_;
};

} // namespace stallscope::gpgpusim
