#pragma once

#include "data/growing_block.hpp"

#include <stallscope/rows.hpp>

namespace stallscope::host {

/// A column that the host owns and lends to plugins.
/// Cells that a plugin gave away stay where they are until they must change.
class StoredColumn {
public:
    explicit StoredColumn(Field field) : field_(std::move(field)) {}

    const Field& field() const { return field_; }
    /// Takes the unit and basis that it lacks.
    void describe(const Column& like);
    std::size_t size() const { return size_; }

    /// Converts cells of another type. With an `owner`, which keeps them alive, it may keep them in place of a copy.
    void append(const Column& cells, const std::shared_ptr<void>& owner = {});
    /// New cells are absent.
    void pad(std::size_t rows);
    void keep(std::span<const std::uint8_t> keep);

    /// For changing the cells of a text column in place.
    std::span<std::int32_t> codes() { return {static_cast<std::int32_t*>(reserve(size_)), size_}; }
    /// `text` may be any bytes.
    std::int32_t code_of(std::string_view text);

    /// Valid until the next change.
    Column view();

private:
    struct Dictionary {
        TextMap<std::int32_t> codes;
        std::vector<ss_text> words; ///< point into `codes`
    };

    /// The cells, its own and with room for that many.
    void* reserve(std::size_t rows);
    void append_converted(const Column& cells);
    void translate_codes(const Column& from, std::size_t first);
    bool takes_dictionary(const Column& from);

    Field field_;
    std::size_t size_ = 0;
    GrowingBlock own_;
    std::shared_ptr<const void> given_;
    std::unique_ptr<Dictionary> dictionary_;
    ss_column view_{};
};

/// Without any bytes that are not UTF-8, so that every report is valid text.
std::string valid_utf8(std::string_view text);

} // namespace stallscope::host
