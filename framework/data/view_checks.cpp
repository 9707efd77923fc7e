#include "data/view_checks.hpp"

#include "data/spelling.hpp"

#include <stallscope/schema/tables.hpp>
#include <stallscope/schema/views.hpp>
#include <stallscope/suggest.hpp>

#include <fmt/core.h>

namespace stallscope::host {
namespace {

using schema::Holds;
using Names = std::vector<std::string>;

[[noreturn]] void refuse(const Node& view, const std::string& why) {
    throw std::logic_error(fmt::format(R"(view "{}": {})", view["name"].text(), why));
}

template <class Entries> Names names_of(const Entries& entries) {
    Names names;
    names.reserve(entries.size());
    for (const auto& entry : entries) {
        names.emplace_back(entry.name);
    }
    return names;
}

Names members_of(const schema::KeyInfo& key) {
    const std::string listed = replace_all(key.members, "?", "");
    const auto members = words(listed);
    return {members.begin(), members.end()};
}

const schema::KindInfo& kind_of(const Node& view) {
    const std::string_view name = view["kind"].text();
    const schema::KindInfo* kind = schema::find(schema::kinds, name);
    if (kind == nullptr) {
        refuse(view, fmt::format(R"(there is no kind "{}"{})", name, suggestion(name, names_of(schema::kinds))));
    }
    return *kind;
}

/// A key that is like no other is left for a reporter of the plugin's own.
void check_unknown_key(const Node& view, const Node& map, std::string_view key, Names known) {
    std::erase_if(known, [&](const std::string& name) { return static_cast<bool>(map[name]); });
    std::string meant = meant_name(key, known, Suspicion::high);
    for (const std::string& name : known) {
        if (meant.empty() && edit_distance(key, name) <= std::min<std::size_t>(2, name.size() / 3)) {
            meant = name;
        }
    }
    if (!meant.empty()) {
        refuse(view,
               fmt::format(R"(a "{}" view has no key "{}"; did you mean "{}"?)", view["kind"].text(), key, meant));
    }
}

void check_value(const Node& view, const Node& value, const schema::KeyInfo& key) {
    if (key.holds == Holds::choice && value && !lists(members_of(key), value.text())) {
        refuse(view, fmt::format(R"(there is no {} "{}"{})", key.name, value.text(),
                                 suggestion(value.text(), members_of(key))));
    }
    for (const Node member : key.holds == Holds::members && value.is_map() ? value : Node()) {
        if (!lists(members_of(key), member.key())) {
            check_unknown_key(view, value, member.key(), members_of(key));
        }
    }
}

class NameCheck {
public:
    NameCheck(const Node& view, const Dataset& dataset, const Names& declared)
        : view_(view), dataset_(&dataset), declared_(&declared) {}

    void run() {
        const schema::KindInfo& kind = kind_of(view_);
        for (const Node value : view_) {
            if (const schema::KeyInfo* key = schema::find_key(kind, value.key())) {
                gather(value, *key);
            }
        }
        for (const Use& use : uses_) {
            check_column(use);
        }
    }

private:
    struct Use {
        std::string_view table;
        std::string column;
        bool required;
    };

    void gather(const Node& value, const schema::KeyInfo& key) {
        const std::string_view own = view_["table"].text();
        if (key.holds == Holds::table) {
            check_table(value.string());
        } else if (key.holds == Holds::column || key.holds == Holds::columns || key.holds == Holds::order) {
            for (const std::string& name : value.strings()) {
                uses_.push_back(
                    {own, name.substr(key.holds == Holds::order && name.starts_with('-') ? 1 : 0), key.required});
            }
        } else if (key.holds == Holds::by_column && value.is_map()) {
            for (const Node entry : value) {
                uses_.push_back({own, std::string(entry.key()), false});
            }
        } else if (key.holds == Holds::members && value.is_map()) {
            const std::string_view table = value["table"].text(own);
            check_table(std::string(table));
            for (const Node member : value) {
                for (std::string& name : member.key() == "table" ? Names() : member.strings()) {
                    uses_.push_back({table, std::move(name), false});
                }
            }
        }
    }

    void check_table(const std::string& name) const {
        if (dataset_->find(name) != nullptr || lists(*declared_, name) ||
            schema::find(schema::tables, name) != nullptr) {
            return;
        }
        Names known = *declared_;
        for (const auto& table : dataset_->tables()) {
            known.push_back(table->name());
        }
        if (const std::string meant = meant_name(name, known, Suspicion::high); !meant.empty()) {
            refuse(view_, fmt::format(R"(there is no table "{}"; did you mean "{}"?)", name, meant));
        }
    }

    void check_column(const Use& use) const {
        StoredTable* table = dataset_->find(use.table);
        if (table == nullptr || table->field(use.column) != nullptr) {
            return;
        }
        if (const auto* shared = schema::find(schema::tables, use.table);
            shared != nullptr && schema::find(shared->columns, use.column) != nullptr) {
            return;
        }
        Names unused = table->view().column_names();
        std::erase_if(unused, [&](const std::string& name) {
            return std::ranges::any_of(
                uses_, [&](const Use& other) { return other.table == use.table && other.column == name; });
        });
        if (const std::string meant = meant_name(use.column, unused, use.required ? Suspicion::high : Suspicion::low);
            !meant.empty()) {
            refuse(view_,
                   fmt::format(R"(table "{}" has no column "{}"; did you mean "{}"?)", use.table, use.column, meant));
        }
    }

    Node view_;
    const Dataset* dataset_;
    const Names* declared_;
    std::vector<Use> uses_;
};

} // namespace

void check_view_keys(const Node& view) {
    view.required("name").text();
    view.required("table").text();
    const schema::KindInfo& kind = kind_of(view);
    for (const Node value : view) {
        if (const schema::KeyInfo* key = schema::find_key(kind, value.key())) {
            check_value(view, value, *key);
            continue;
        }
        Names known = names_of(kind.keys);
        std::ranges::move(names_of(schema::keys::common), std::back_inserter(known));
        check_unknown_key(view, view, value.key(), std::move(known));
    }
}

void check_view_names(const Node& view, const Dataset& dataset, const Names& declared) {
    NameCheck(view, dataset, declared).run();
}

} // namespace stallscope::host
