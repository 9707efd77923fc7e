// A trace in the neutral terms of docs/evidence.md, from which `diagnose` draws its conclusions.
#pragma once

#include "busy.hpp"

namespace stallscope::explain {

class Evidence {
public:
    /// `launch` is a row of `launches`.
    void add(const Table& launches, std::size_t launch, const Profile& profile, const Busy& busy);
    void append_to(Context& context);

private:
    void add_code(std::int64_t launch, const Profile& profile);
    void add_stalls(std::int64_t launch, const Profile& profile);
    void add_quantities(const Profile& profile, const Busy& busy);

    Rows keys_{"launches", {{"code", Type::int64}}};
    Rows quantities_{"quantities", {{"launch", Type::int64}}};
    Rows stalls_{"instructions"};
    Rows code_{"code",
               {{"code", Type::int64},
                {"id", Type::int32, "id"},
                {"address", Type::int64, "address"},
                {"text", Type::text},
                {"file", Type::text},
                {"line", Type::int64, "id"},
                {"kind", Type::text},
                {"space", Type::text},
                {"bytes", Type::int32, "byte"}}};
    Rows dependencies_{"dependencies",
                       {{"launch", Type::int64},
                        {"waiter", Type::int64, "id"},
                        {"producer", Type::int64, "id"},
                        {"kind", Type::text},
                        {"weight"},
                        {"basis", Type::text}}};
};

} // namespace stallscope::explain
