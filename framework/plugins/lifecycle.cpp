#include "plugins/lifecycle.hpp"

#include "io/descriptor.hpp"
#include "plugins/instance.hpp"

#include <fmt/core.h>

#include <csignal>
#include <cstring>
#include <random>
#include <sys/wait.h>

namespace stallscope::host {
namespace {

constexpr unsigned seconds_allowed = 20;

/// Why the check failed, or empty. A refusal of bad input is a pass.
std::string in_own_process(const std::function<void()>& check) {
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0) {
        throw system_failure({}, "start a check");
    }
    const Descriptor reading(ends[0]);
    Descriptor writing(ends[1]);
    const pid_t child = ::fork();
    if (child == 0) {
        ::alarm(seconds_allowed);
        try {
            check();
        } catch (const InputError&) {
            ::_exit(0);
        } catch (const std::exception& error) {
            writing.write(error.what());
        }
        ::_exit(0);
    }
    writing = Descriptor();
    std::string failure(std::size_t{1} << 16U, '\0');
    failure.resize(
        static_cast<std::size_t>(std::max<ssize_t>(::read(reading.number(), failure.data(), failure.size()), 0)));
    int status = 0;
    if (child < 0 || ::waitpid(child, &status, 0) < 0) {
        throw system_failure({}, "run a check");
    }
    if (WIFSIGNALED(status)) {
        return WTERMSIG(status) == SIGALRM ? fmt::format("no answer within {} s", seconds_allowed)
                                           : fmt::format("it crashed: {}", ::strsignal(WTERMSIG(status)));
    }
    return WEXITSTATUS(status) != 0 ? "it ended the program" : failure;
}

std::string declaration_fault(const PluginInfo& plugin) {
    if (plugin.help().empty()) {
        return "it has no help";
    }
    const std::set<std::string> types{"bool", "integer", "number", "text", "path", "map"};
    for (const Node option : plugin.options()) {
        const std::string name = option["name"].string();
        if (!types.contains(replace_all(option["type"].text(), "[]", "")) || option["help"].text().empty()) {
            return "option " + name + " has no help, or an unknown type";
        }
        if (name == "use" || name == "if" || name == "unless" || (name == "path" && plugin.kind != Kind::analyzer)) {
            return "pipelines reserve the option name " + name;
        }
    }
    return {};
}

/// The defaults or, for every option, a value of the wrong shape.
Step step_with(const PluginInfo& plugin, bool bad_options) {
    Json options = Json::object();
    for (const Node option : plugin.options()) {
        const Json wrong = option["type"].text().ends_with("[]") ? Json(-1) : Json::list({Json::list()});
        options.set(option["name"].text(), bad_options ? wrong : option["default"].json());
    }
    return {&plugin, options.text(), {}};
}

std::string random_bytes() {
    std::mt19937 random(1);
    std::string bytes(4096, '\0');
    std::generate(bytes.begin(), bytes.end(), [&] { return static_cast<char>(random()); });
    return bytes;
}

} // namespace

std::vector<CheckResult> check_lifecycle(const PluginInfo& plugin, Run& run) {
    std::vector<CheckResult> results{{"declares itself", declaration_fault(plugin)}};
    ScratchFolder scratch;
    const std::string empty = scratch.write("empty", "");
    const std::string junk = random_bytes();
    const Step step = step_with(plugin, false);
    Workspace workspace{.run = &run, .input = {"check", empty}};
    const auto check = [&](const char* name, const std::function<void()>& work) {
        results.push_back({name, in_own_process(work)});
    };

    check("is created and destroyed without running",
          [&] { const Instance first(step, workspace), second(step, workspace); });
    check("survives bad options", [&] { const Instance instance(step_with(plugin, true), workspace); });
    if (plugin.kind != Kind::reader) {
        const std::string output = plugin.kind == Kind::reporter ? empty + plugin.spec["suffixes"].at(0).string() : "";
        check("runs with no tables", [&] { Instance(step, workspace).run(output); });
        check("runs on empty tables", [&] {
            for (const std::string& table : plugin.spec["needs"].strings()) {
                workspace.dataset.append(Rows(table.substr(0, table.find('|'))).view());
            }
            Instance(step, workspace).run(output);
        });
        return results;
    }
    check("does not claim an empty file or random bytes", [&] {
        for (const std::string_view bytes : {std::string_view(), std::string_view(junk)}) {
            const ss_probe probe{sizeof probe, 0, detail::to_c(empty), detail::to_c(bytes), detail::to_c(bytes)};
            if (plugin.functions->recognise != nullptr && plugin.functions->recognise(&probe) > SS_PLAUSIBLE) {
                throw std::logic_error("it took them for its own format");
            }
        }
    });
    const std::string random_file = scratch.write("random", junk);
    check("survives a missing file", [&] { Instance(step, workspace).run(empty + ".missing"); });
    check("survives an empty file", [&] { Instance(step, workspace).run(empty); });
    check("survives random bytes", [&] { Instance(step, workspace).run(random_file); });
    return results;
}

} // namespace stallscope::host
