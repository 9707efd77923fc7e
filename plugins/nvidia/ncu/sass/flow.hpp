// The threads that reach a place in the code, how often they do, and their registers there.
#pragma once

#include "accesses.hpp"
#include "machine.hpp"

namespace stallscope::sass {

/// The weight of a path that the stand-ins rule out. It is still walked, for what its accesses show.
inline constexpr double unlikely = 1e-3;

/// How often each thread of the block comes by, relative to the others.
struct Crowd {
    explicit Crowd(std::vector<float> thread_weights);

    std::vector<float> weights;
    Lanes lanes{};   ///< those that count: the rest come by far less often
    double runs = 0; ///< summed over the warps. A warp runs as often as its busiest thread
    double threads = 0;
    double warps = 0; ///< with any of `lanes`
};

/// The part of a crowd for which a predicate is `wanted`. Null if there is nobody.
std::shared_ptr<const Crowd> part_of(const std::shared_ptr<const Crowd>& crowd, const Value& predicate, bool wanted);

struct Flow {
    /// A branch on data that differs within a warp, and those of its sides that lead here.
    struct Split {
        Index at;
        Word sides;
        Word all_sides;
    };

    std::shared_ptr<const Crowd> crowd; ///< null if nothing flows
    double scale = 1;
    Registers registers;
    std::vector<Split> splits;

    explicit operator bool() const { return crowd != nullptr; }
    double weight() const { return crowd ? scale * crowd->threads : 0; }
    /// Whether a part of some warp has gone another way, on its data.
    bool is_split() const;
    void split(const Split& side);
    /// Each thread takes the registers of the path that it comes by more often.
    void merge(Flow other, Threads& threads);
};

} // namespace stallscope::sass
