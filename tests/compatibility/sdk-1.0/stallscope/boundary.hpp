// What the C++ layer needs to cross the C boundary in either direction.
#pragma once

#include <stallscope/abi.h>
#include <stallscope/error.hpp>

#include <memory>
#include <new>
#include <string>
#include <string_view>

namespace stallscope::detail {

/// Set when the library is loaded. Hidden, so that each library has its own.
__attribute__((visibility("hidden"))) inline const ss_host* host = nullptr;

inline ss_text to_c(std::string_view text) { return {text.data(), text.size()}; }
inline std::string_view from_c(ss_text text) { return {text.data, static_cast<std::size_t>(text.size)}; }

[[noreturn]] inline void throw_last_error() {
    ss_text place{};
    ss_text message{};
    const ss_status status = host->last_error(&place, &message);
    if (status == SS_BAD_INPUT) {
        throw InputError(std::string(from_c(place)), std::string(from_c(message)));
    }
    throw Error(SS_FAULT, std::string(from_c(place)), std::string(from_c(message)));
}

inline void check(ss_status status) {
    if (status != SS_OK) {
        throw_last_error();
    }
}

template <class T> T* check(T* result) {
    if (result == nullptr) {
        throw_last_error();
    }
    return result;
}

struct Release {
    void operator()(const void* owned) const { host->release(owned); }
};
template <class T> using Owned = std::unique_ptr<T, Release>;

/// Turns the exception being handled into a status for the other side.
inline ss_status report_exception() noexcept {
    try {
        throw;
    } catch (const Error& error) {
        return host->fail(error.status(), to_c(error.place()), to_c(error.what()));
    } catch (const std::bad_alloc&) {
        return host->fail(SS_BAD_INPUT, {}, to_c("not enough memory for this input"));
    } catch (const std::exception& error) {
        return host->fail(SS_FAULT, {}, to_c(error.what()));
    } catch (...) {
        return host->fail(SS_FAULT, {}, to_c("unknown exception"));
    }
}

template <class Work> ss_status guarded(const Work& work) noexcept {
    try {
        work();
        return SS_OK;
    } catch (...) {
        return report_exception();
    }
}

} // namespace stallscope::detail
