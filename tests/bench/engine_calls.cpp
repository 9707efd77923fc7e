// engine_calls PREFIX INPUT COUNT: the seconds of CPU that one call of a warm engine takes, with no client round it.
#include "engine/engine.hpp"
#include "io/locations.hpp"

#include <stallscope/numbers.hpp>

#include <cstdio>
#include <ctime>

int main(int argc, char** argv) try {
    using namespace stallscope::host;
    if (argc != 4) {
        return 2;
    }
    locate_installation(argv[1]);
    const Engine engine;
    const Request request{.inputs = {argv[2]}};
    const std::int64_t count = stallscope::parse_integer(argv[3]).value_or(1);
    int status = engine.analyze(request).status();
    const std::clock_t start = std::clock();
    for (std::int64_t call = 0; call < count; ++call) {
        status |= engine.analyze(request).status();
    }
    std::printf("%g\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / static_cast<double>(count));
    return status;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
