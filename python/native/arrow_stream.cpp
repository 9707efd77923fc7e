#include "arrow_stream.hpp"

#include <stallscope/error.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstring>
#include <deque>
#include <memory>
#include <sys/mman.h>
#include <utility>
#include <vector>

namespace stallscope::python {
namespace {

constexpr std::int64_t nullable = 2;

/// Owns an exported struct's children. A consumer may move one out, which clears its `release`.
template <class Node> struct Children {
    Children() = default;
    Children(const Children&) = delete;
    Children& operator=(const Children&) = delete;
    Children(Children&&) = delete;
    Children& operator=(Children&&) = delete;
    ~Children() {
        for (Node& node : nodes) {
            if (node.release != nullptr) {
                node.release(&node);
            }
        }
    }

    void add(const Node& node) { pointers.push_back(&nodes.emplace_back(node)); }

    std::deque<Node> nodes;
    std::vector<Node*> pointers;
};

template <class Owner, class Node> void release(Node* node) {
    delete static_cast<Owner*>(node->private_data);
    node->release = nullptr;
}

struct FieldText {
    const char* format;
    std::string name;
    std::string metadata;
};

struct SchemaOwner {
    FieldText field;
    Children<ArrowSchema> children{};
};

struct ArrayOwner {
    std::vector<std::uint8_t> validity;
    std::vector<std::int32_t> offsets;
    std::unique_ptr<char[]> values; // NOLINT(modernize-avoid-c-arrays): left uninitialised
    std::vector<const void*> buffers;
    Children<ArrowArray> children;
};

/// A count, then each key and value after its length. Empty values are left out.
std::string metadata_of(std::initializer_list<std::pair<std::string_view, std::string_view>> entries) {
    const auto number = [](std::size_t value) {
        const auto bytes = std::bit_cast<std::array<char, 4>>(static_cast<std::int32_t>(value));
        return std::string(bytes.data(), bytes.size());
    };
    std::string body;
    std::size_t count = 0;
    for (const auto& [key, value] : entries) {
        if (!value.empty()) {
            body.append(number(key.size())).append(key).append(number(value.size())).append(value);
            ++count;
        }
    }
    return number(count) + body;
}

const char* format_of(Type type) {
    constexpr std::array<const char*, 5> formats{"c", "i", "l", "g", "u"};
    return formats.at(static_cast<std::size_t>(type) - SS_INT8);
}

ArrowSchema exported(std::unique_ptr<SchemaOwner> owner) {
    SchemaOwner* own = owner.release();
    return {own->field.format,
            own->field.name.c_str(),
            own->field.metadata.data(),
            nullable,
            std::ssize(own->children.pointers),
            own->children.pointers.data(),
            nullptr,
            release<SchemaOwner>,
            own};
}

ArrowArray exported(std::unique_ptr<ArrayOwner> owner, std::size_t rows, std::int64_t nulls) {
    ArrayOwner* own = owner.release();
    return {static_cast<std::int64_t>(rows),
            nulls,
            0,
            std::ssize(own->buffers),
            std::ssize(own->children.pointers),
            own->buffers.data(),
            own->children.pointers.data(),
            nullptr,
            release<ArrayOwner>,
            own};
}

struct Rowspan {
    std::size_t first;
    std::size_t count;
};

/// Adds the validity buffer, and returns the number of nulls.
template <class Cell, class IsAbsent>
std::int64_t mark_nulls(std::span<const Cell> cells, ArrayOwner& owner, const IsAbsent& is_absent) {
    const std::int64_t nulls = std::ranges::count_if(cells, is_absent);
    if (nulls != 0) {
        owner.validity.resize((cells.size() + 7) / 8);
        for (std::size_t row = 0; row < cells.size(); ++row) {
            owner.validity[row / 8] |= static_cast<std::uint8_t>((is_absent(cells[row]) ? 0U : 1U) << (row % 8));
        }
    }
    owner.buffers.push_back(nulls != 0 ? owner.validity.data() : nullptr);
    return nulls;
}

/// Faulting small pages in one by one would take longer than filling them.
void prefer_large_pages(void* start, std::size_t bytes) {
    constexpr std::size_t large_page = std::size_t{2} << 20U;
    if (std::align(large_page, large_page, start, bytes) != nullptr) {
        ::madvise(start, bytes - (bytes % large_page), MADV_HUGEPAGE);
    }
}

char* add_values(ArrayOwner& owner, std::size_t bytes) {
    owner.values = std::make_unique_for_overwrite<char[]>(bytes); // NOLINT(modernize-avoid-c-arrays)
    prefer_large_pages(owner.values.get(), bytes);
    owner.buffers.push_back(owner.values.get());
    return owner.values.get();
}

template <class Cell> ArrowArray numbers_of(const Column& column, Rowspan rows) {
    auto owner = std::make_unique<ArrayOwner>();
    const std::span<const Cell> cells = column.cells<Cell>().subspan(rows.first, rows.count);
    const std::int64_t nulls = mark_nulls(cells, *owner, [](Cell cell) { return is_absent(cell); });
    std::memcpy(add_values(*owner, cells.size_bytes()), cells.data(), cells.size_bytes());
    return exported(std::move(owner), rows.count, nulls);
}

ArrowArray texts_of(const Column& column, Rowspan rows) {
    auto owner = std::make_unique<ArrayOwner>();
    const auto codes = column.cells<std::int32_t>().subspan(rows.first, rows.count);
    const std::int64_t nulls = mark_nulls(codes, *owner, [](std::int32_t code) { return code == absent_code; });
    std::vector<std::int32_t>& offsets = owner->offsets;
    offsets.reserve(codes.size() + 1);
    prefer_large_pages(offsets.data(), codes.size_bytes());
    offsets.resize(codes.size() + 1);
    for (std::size_t row = 0; row < codes.size(); ++row) {
        const std::size_t size = codes[row] != absent_code ? column.word(codes[row]).size() : 0;
        offsets[row + 1] = offsets[row] + static_cast<std::int32_t>(size);
    }
    owner->buffers.push_back(offsets.data());
    char* out = add_values(*owner, static_cast<std::size_t>(offsets.back()));
    for (const std::int32_t code : codes) {
        if (code != absent_code) {
            out += column.word(code).copy(out, std::string_view::npos);
        }
    }
    return exported(std::move(owner), rows.count, nulls);
}

ArrowArray array_of(const Column& column, Rowspan rows) {
    switch (column.type()) {
    case Type::int8: return numbers_of<std::int8_t>(column, rows);
    case Type::int32: return numbers_of<std::int32_t>(column, rows);
    case Type::int64: return numbers_of<std::int64_t>(column, rows);
    case Type::real: return numbers_of<double>(column, rows);
    default: return texts_of(column, rows);
    }
}

/// A batch's texts must fit 32-bit offsets.
std::size_t rows_per_batch(const std::vector<Column>& columns) {
    std::size_t longest = 1;
    for (const Column& column : columns) {
        for (std::int32_t code = 0; std::cmp_less(code, column.dictionary_size()); ++code) {
            longest = std::max(longest, column.word(code).size());
        }
    }
    if (longest > INT32_MAX) {
        throw InputError("a cell is too long for Arrow");
    }
    return INT32_MAX / longest;
}

struct StreamOwner {
    std::string metadata;
    std::vector<FieldText> fields;
    Children<ArrowArray> batches;
    std::size_t next = 0;
};

int give_schema(ArrowArrayStream* stream, ArrowSchema* out) {
    const auto& own = *static_cast<StreamOwner*>(stream->private_data);
    try {
        std::unique_ptr<SchemaOwner> root(new SchemaOwner{{"+s", "", own.metadata}});
        for (const FieldText& field : own.fields) {
            root->children.add(exported(std::make_unique<SchemaOwner>(field)));
        }
        *out = exported(std::move(root));
        return 0;
    } catch (const std::bad_alloc&) {
        return ENOMEM;
    }
}

int give_batch(ArrowArrayStream* stream, ArrowArray* out) {
    auto& own = *static_cast<StreamOwner*>(stream->private_data);
    *out = own.next < own.batches.nodes.size() ? std::exchange(own.batches.nodes[own.next++], {}) : ArrowArray{};
    return 0;
}

} // namespace

ArrowArrayStream stream_of(const Table& table) {
    auto owner = std::make_unique<StreamOwner>();
    owner->metadata = metadata_of({{"table", table.name()}, {"meta", table.meta() != "{}" ? table.meta() : ""}});
    const std::vector<Column> columns = table.columns();
    for (const Column& column : columns) {
        owner->fields.push_back({format_of(column.type()), std::string(column.name()),
                                 metadata_of({{"unit", column.unit()}, {"basis", column.basis()}})});
    }
    for (std::size_t first = 0, most = rows_per_batch(columns); first < table.rows(); first += most) {
        const Rowspan rows{first, std::min(most, table.rows() - first)};
        auto batch = std::make_unique<ArrayOwner>();
        batch->buffers = {nullptr};
        for (const Column& column : columns) {
            batch->children.add(array_of(column, rows));
        }
        owner->batches.add(exported(std::move(batch), rows.count, 0));
    }
    return {give_schema, give_batch, [](ArrowArrayStream* /*stream*/) -> const char* { return nullptr; },
            release<StreamOwner>, owner.release()};
}

} // namespace stallscope::python
