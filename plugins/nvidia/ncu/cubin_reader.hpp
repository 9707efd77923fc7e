// The reader of compiled kernels that have not run: each is a launch with code and no counters.
#pragma once

#include <stallscope/plugin.hpp>

namespace stallscope::ncu {

class CubinReader : public Reader {
public:
    explicit CubinReader(Context& context);

    static Spec spec();
    static Match recognise(const Probe& probe);
    void read(Context& context, const std::string& path) override;

private:
    std::vector<std::int64_t> block_; ///< empty if the user gave none
};

} // namespace stallscope::ncu
