#include "data/stored_column.hpp"

#include <boost/locale/encoding_utf.hpp>

#include <cstring>

namespace stallscope::host {
namespace {

bool is_ascii(std::string_view text) {
    unsigned char bits = 0;
    for (const char byte : text) { // with no early end, it is vectorised
        bits |= static_cast<unsigned char>(byte);
    }
    return bits < 0x80;
}

/// Calls `work` with the absent cell of that type.
template <class Work> void with_absent_cell(Type type, const Work& work) {
    switch (type) {
    case Type::int8: work(absent_cell<std::int8_t>); break;
    case Type::int32: work(absent_cell<std::int32_t>); break;
    case Type::int64: work(absent_cell<std::int64_t>); break;
    case Type::real: work(absent_number); break;
    case Type::text: work(absent_code); break;
    }
}

} // namespace

std::string valid_utf8(std::string_view text) {
    return is_ascii(text) ? std::string(text)
                          : boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size());
}

void StoredColumn::describe(const Column& like) {
    if (field_.unit.empty() && !like.unit().empty()) {
        field_.unit = valid_utf8(like.unit());
    }
    if (field_.basis.empty() && !like.basis().empty()) {
        field_.basis = valid_utf8(like.basis());
    }
}

void* StoredColumn::reserve(std::size_t rows) {
    const std::size_t cell = Column::cell_size(field_.type);
    own_.reserve(std::max(rows, size_) * cell);
    if (given_) {
        std::memcpy(own_.data(), given_.get(), size_ * cell);
        given_.reset();
    }
    return own_.data();
}

void StoredColumn::append(const Column& cells, const std::shared_ptr<void>& owner) {
    if (cells.size() == 0) {
        return;
    }
    if (cells.type() != field_.type) {
        append_converted(cells);
        return;
    }
    if (owner && size_ == 0 && (!cells.is_text() || takes_dictionary(cells))) {
        given_ = std::shared_ptr<const void>(owner, cells.handle()->cells);
        size_ = cells.size();
        return;
    }
    const std::size_t cell = Column::cell_size(field_.type);
    std::memcpy(static_cast<char*>(reserve(size_ + cells.size())) + (size_ * cell), cells.handle()->cells,
                cells.size() * cell);
    const std::size_t first = std::exchange(size_, size_ + cells.size());
    if (cells.is_text()) {
        translate_codes(cells, first);
    }
}

void StoredColumn::append_converted(const Column& cells) {
    constexpr std::size_t rows_at_once = std::size_t{1} << 16U;
    for (std::size_t row = 0; row < cells.size();) {
        ColumnBuilder converted(field_);
        for (; row < cells.size() && converted.size() < rows_at_once; ++row) {
            converted.push(cells, row);
        }
        append(converted.view());
    }
}

/// Whether the other column's codes mean the same here, once its words are added.
bool StoredColumn::takes_dictionary(const Column& from) {
    const auto words = static_cast<std::int32_t>(from.dictionary_size());
    for (std::int32_t code = 0; code < words; ++code) {
        if (code_of(from.word(code)) != code) {
            return false;
        }
    }
    return std::ranges::all_of(from.cells<std::int32_t>(),
                               [&](std::int32_t code) { return code >= absent_code && code < words; });
}

void StoredColumn::translate_codes(const Column& from, std::size_t first) {
    // A builder that is cleared and filled again keeps its words, so there may be far more of those than cells.
    const bool remembers = from.dictionary_size() <= 8 * from.size();
    std::vector<std::int32_t> translated(remembers ? from.dictionary_size() : 0, absent_code);
    for (std::int32_t& code : codes().subspan(first)) {
        const auto position = static_cast<std::size_t>(code);
        if (code < 0) {
            code = absent_code;
        } else if (position >= from.dictionary_size()) {
            code = absent_code;
            throw std::logic_error("column \"" + field_.name + "\" has a code that its dictionary lacks");
        } else if (!remembers) {
            code = code_of(from.word(code));
        } else {
            code = translated[position] =
                translated[position] != absent_code ? translated[position] : code_of(from.word(code));
        }
    }
}

std::int32_t StoredColumn::code_of(std::string_view text) {
    if (!dictionary_) {
        dictionary_ = std::make_unique<Dictionary>();
    }
    auto& [known, words] = *dictionary_;
    if (const auto found = known.find(text); found != known.end()) {
        return found->second;
    }
    const auto [entry, added] = known.try_emplace(valid_utf8(text), static_cast<std::int32_t>(words.size()));
    if (added) {
        words.push_back(detail::to_c(entry->first));
    }
    return entry->second;
}

void StoredColumn::pad(std::size_t rows) {
    if (rows > size_) {
        with_absent_cell(field_.type, [&]<class Cell>(Cell nothing) {
            std::fill_n(static_cast<Cell*>(reserve(rows)) + size_, rows - size_, nothing);
        });
        size_ = rows;
    }
}

void StoredColumn::keep(std::span<const std::uint8_t> keep) {
    with_absent_cell(field_.type, [&]<class Cell>(Cell /*nothing*/) {
        auto* const cells = static_cast<Cell*>(reserve(size_));
        std::size_t kept = 0;
        for (std::size_t row = 0; row < size_; ++row) {
            if (keep[row] != 0) {
                cells[kept++] = cells[row];
            }
        }
        size_ = kept;
    });
}

Column StoredColumn::view() {
    view_ = {sizeof(ss_column),
             static_cast<std::uint32_t>(field_.type),
             detail::to_c(field_.name),
             detail::to_c(field_.unit),
             detail::to_c(field_.basis),
             size_,
             given_ ? given_.get() : own_.data(),
             dictionary_ ? dictionary_->words.data() : nullptr,
             dictionary_ ? dictionary_->words.size() : 0};
    return Column(&view_);
}

} // namespace stallscope::host
