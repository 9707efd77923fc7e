#include "io/child_process.hpp"

#include "io/descriptor.hpp"
#include "io/session.hpp"

#include <csignal>
#include <filesystem>
#include <future>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

namespace stallscope::host {
namespace {

/// Standard input, output and error. Files in memory cannot fill up and block as pipes do.
using Streams = std::array<Descriptor, 3>;

pid_t spawn(std::vector<std::string> arguments, const Streams& streams) {
    std::vector<char*> pointers(arguments.size() + 1);
    std::transform(arguments.begin(), arguments.end(), pointers.begin(), [](auto& text) { return text.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int target = 0; const Descriptor& stream : streams) {
        posix_spawn_file_actions_adddup2(&actions, stream.number(), target++);
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP); // so that the time limit ends its children too
    pid_t child = 0;
    const int failure = posix_spawnp(&child, pointers[0], &actions, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) {
        throw system_failure({}, "run " + arguments[0], failure);
    }
    return child;
}

std::string contents(const Descriptor& stream, const std::string& program) {
    const auto size = static_cast<std::size_t>(::lseek(stream.number(), 0, SEEK_END));
    if (size > limit("document-bytes")) {
        throw InputError("the output of " + program + " is " + past_limit("document-bytes"));
    }
    std::string bytes(size, '\0');
    if (::pread(stream.number(), bytes.data(), size, 0) != static_cast<ssize_t>(size)) {
        throw system_failure({}, "read the output of " + program);
    }
    return bytes;
}

} // namespace

std::string locate_program(const std::string& name) {
    const auto runs = [](const std::string& path) {
        std::error_code ignored;
        return ::access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path, ignored);
    };
    if (contains(name, "/")) {
        return runs(name) ? name : "";
    }
    const char* folders = std::getenv("PATH");
    for (const std::string_view folder : split(folders != nullptr ? folders : "", ':')) {
        if (std::string path = std::string(folder) + "/" + name; !folder.empty() && runs(path)) {
            return path;
        }
    }
    return {};
}

ProcessResult run_child(const std::vector<std::string>& arguments, std::string_view input, double seconds) {
    const std::string& program = arguments.at(0);
    Streams streams;
    for (Descriptor& stream : streams) {
        stream = Descriptor(::memfd_create("stream", MFD_CLOEXEC));
    }
    if (!streams[0].write(input) || ::lseek(streams[0].number(), 0, SEEK_SET) != 0) {
        throw system_failure({}, "pass input to " + program);
    }
    const pid_t child = spawn(arguments, streams);
    auto ending = std::async(std::launch::async, [child] {
        int status = 0;
        ::waitpid(child, &status, 0);
        return status;
    });
    constexpr double longest_wait = 1e7;
    const std::chrono::duration<double> wait(std::min(seconds, longest_wait));
    const Session* session = Session::current();
    const std::stop_callback on_cancel(session != nullptr ? session->stop() : std::stop_token(),
                                       [child] { ::kill(-child, SIGKILL); });
    const bool timed_out = ending.wait_for(wait) == std::future_status::timeout;
    if (timed_out) {
        ::kill(-child, SIGKILL);
    }
    const int status = ending.get();
    check_cancelled();
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), timed_out, contents(streams[1], program),
            contents(streams[2], program)};
}

} // namespace stallscope::host
