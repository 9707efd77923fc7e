#include "listed_code.hpp"

#include "sass/opcodes.hpp"

#include <stallscope/launch_rows.hpp>

#include <map>

namespace stallscope::ncu {
namespace {

class ListedCode {
public:
    explicit ListedCode(const Table& table) : table_(table) {}

    void add(std::int64_t code, const std::vector<std::size_t>& rows) {
        const auto [routines, caller] = appended_routines(rows);
        for (std::size_t at = 0; at < rows.size(); ++at) {
            const std::string_view mnemonic = mnemonic_of(rows[at]);
            const std::size_t place = rows[at >= routines ? caller : at];
            const std::size_t row = rows_.size();
            rows_.add(code, address_.integer(rows[at]), text_.text(rows[at]));
            if (line_.has(place)) {
                rows_.put(row, {"file", Type::text}, file_.text(place));
                rows_.put(row, {"line", Type::int64, "id"}, line_.integer(place));
            }
            if (const sass::Opcode* opcode = sass::find_opcode(mnemonic.substr(0, mnemonic.find('.')))) {
                const bool widens = opcode->name == "F2F" && contains(mnemonic, ".F64");
                rows_.put(row, {"kind", Type::text}, name_of(widens ? sass::Kind::fp64 : opcode->kind));
                if (!name_of(opcode->space).empty()) {
                    rows_.put(row, {"space", Type::text}, name_of(opcode->space));
                    rows_.put(row, {"bytes", Type::int32, "byte"}, bits_.number(rows[at]) / 8);
                }
            }
        }
    }

    Rows& rows() { return rows_; }

private:
    /// "LDG.E" of "@P0 LDG.E R2, [R4]".
    std::string_view mnemonic_of(std::size_t row) const {
        const std::vector<std::string_view> parts = words(text_.text(row));
        const std::size_t at = !parts.empty() && parts.front().starts_with('@') ? 1 : 0;
        return at < parts.size() ? parts[at] : "";
    }

    /// The compiler appends routines such as a division's slow path. They have no line, so they inherit the last one.
    /// Gives the positions of their first instruction and of their busiest caller.
    std::pair<std::size_t, std::size_t> appended_routines(const std::vector<std::size_t>& rows) const {
        std::size_t start = rows.size();
        while (start > 0 && mnemonic_of(rows[start - 1]) != "EXIT" &&
               line_.integer(rows[start - 1]) == line_.integer(rows.back())) {
            --start;
        }
        std::pair found(rows.size(), rows.size());
        double most_calls = 0;
        for (std::size_t at = 0; at < start; ++at) {
            if (executed_.number(rows[at]) > most_calls && mnemonic_of(rows[at]).starts_with("CALL")) {
                most_calls = executed_.number(rows[at]);
                found = {start, at};
            }
        }
        return found;
    }

    Table table_;
    Column address_ = table_["address"];
    Column text_ = table_["text"];
    Column file_ = table_["file"];
    Column line_ = table_["line"];
    Column bits_ = table_["memory_access_bits"];
    Column executed_ = table_["inst_executed"];
    Rows rows_{"code", {{"code", Type::int64}, {"address", Type::int64, "address"}, {"text", Type::text}}};
};

} // namespace

void add_listed_code(Context& context) {
    const Table listed = context.table("sass");
    if (!listed["text"]) {
        return;
    }
    const Table launches = context.table("launches");
    const Column launch = launches["launch"];
    const Column kernel = launches["kernel"];
    const Column stated = launches["code"];
    const Column address = listed["address"];
    const LaunchRows of_launch(listed);
    std::int64_t next = 0;
    for (std::size_t row = 0; row < stated.size(); ++row) {
        next = std::max(next, stated.integer(row).value_or(-1) + 1);
    }
    ListedCode code(listed);
    Rows keys("launches", {{"code", Type::int64}});
    std::map<std::tuple<std::int32_t, std::optional<std::int64_t>, std::size_t>, std::int64_t> known;
    for (std::size_t row = 0; row < launches.rows(); ++row) {
        const std::vector<std::size_t> rows = of_launch.all(launch.integer(row).value_or(-1));
        if (rows.empty() || stated.has(row)) {
            keys.add(stated.integer(row));
            continue;
        }
        const auto [found, is_new] = known.try_emplace({kernel.code(row), address.integer(rows[0]), rows.size()}, next);
        if (is_new) {
            code.add(next++, rows);
        }
        keys.add(found->second);
    }
    if (!known.empty()) {
        context.append(code.rows());
        context.set_columns(keys);
    }
}

} // namespace stallscope::ncu
