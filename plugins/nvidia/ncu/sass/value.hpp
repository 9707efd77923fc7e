// A 32-bit register across the threads of a block, with how far its content can be trusted.
#pragma once

#include <cstdint>
#include <memory>

namespace stallscope::sass {

using Word = std::uint32_t;

enum Mark : std::uint8_t {
    assumed = 1, ///< comes from a stand-in for a parameter
    pointer = 2, ///< comes from a stand-in for a 64-bit parameter, by additions alone
    loaded = 4,  ///< comes from a stand-in for data
    opaque = 8,  ///< comes from an instruction that is not modelled
    unknown = loaded | opaque,
};

struct Value {
    Word same = 0; ///< in every thread, unless there are `threads`
    std::uint8_t marks = 0;
    std::shared_ptr<Word[]> threads{};

    Word operator[](std::size_t thread) const { return threads ? threads[static_cast<std::ptrdiff_t>(thread)] : same; }
    bool varies() const { return threads != nullptr; }
    bool has(unsigned some_marks) const { return (marks & some_marks) != 0; }
    bool is(const Value& other) const { return threads == other.threads && same == other.same; }
    Value& mark(unsigned more) {
        marks |= static_cast<std::uint8_t>(more);
        return *this;
    }
};

/// Work is counted in operations on a thread's register. Past this much, loops make as few trips as they can.
inline constexpr std::size_t ample_work = 1'000'000;

/// Computes values for a block of some size, and counts the work.
class Threads {
public:
    explicit Threads(std::size_t count) : count_(count) {}

    std::size_t count() const { return count_; }
    std::size_t work() const { return work_; }
    void charge(std::size_t more) { work_ += more; }

    /// Of `compute(thread)`.
    template <class Compute> Value generate(const Compute& compute, unsigned marks = 0) {
        work_ += count_;
        Value value{0, static_cast<std::uint8_t>(marks), std::make_shared_for_overwrite<Word[]>(count_)};
        Word* const words = value.threads.get();
        const auto first = static_cast<Word>(compute(0));
        Word differences = 0;
        for (std::size_t thread = 0, end = count_; thread < end; ++thread) {
            const auto word = static_cast<Word>(compute(thread));
            words[thread] = word;
            differences |= word ^ first;
        }
        return differences != 0 ? value : Value{first, value.marks};
    }

    /// Of `compute(words...)`, with the marks of all the inputs.
    template <class Compute, class... Values> Value map(const Compute& compute, const Values&... inputs) {
        const auto marks = static_cast<std::uint8_t>((inputs.marks | ...));
        if (!(inputs.varies() || ...)) {
            return {static_cast<Word>(compute(inputs.same...)), marks};
        }
        return [&](auto... readers) {
            return generate([&](std::size_t thread) { return compute(readers[thread]...); }, marks);
        }(Reader(inputs)...);
    }

private:
    struct Reader {
        explicit Reader(const Value& value) : words(value.threads.get()), same(value.same) {}
        Word operator[](std::size_t thread) const { return words != nullptr ? words[thread] : same; }

        const Word* words;
        Word same;
    };

    std::size_t count_;
    std::size_t work_ = 0;
};

} // namespace stallscope::sass
