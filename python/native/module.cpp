// stallscope._engine: the engine's calls, with plain arguments. The package gives them their Python manners.
#include "arrow_stream.hpp"
#include "data/stored_table.hpp"
#include "engine/engine.hpp"
#include "io/locations.hpp"

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <atomic>
#include <future>

namespace stallscope::python {
namespace {

namespace py = pybind11;
using namespace host;
using Texts = std::vector<std::string>;

/// Runs the work on a thread of its own, without the GIL. This one stays free to notice Ctrl-C and to call `tick`;
/// an exception from either stops the work.
template <class Work> auto interruptibly(const Work& work, const std::function<void()>& tick = {}) {
    const std::stop_source stop;
    auto outcome = std::async(std::launch::async, [&] { return work(stop.get_token()); });
    const auto is_done = [&] {
        const py::gil_scoped_release released;
        return outcome.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
    };
    try {
        while (!is_done()) {
            if (PyErr_CheckSignals() != 0) {
                throw py::error_already_set();
            }
            if (tick) {
                tick();
            }
        }
    } catch (...) {
        std::stop_source(stop).request_stop();
        const py::gil_scoped_release released;
        outcome.wait();
        throw;
    }
    return outcome.get();
}

std::string message_of(std::string_view place, std::string_view message) {
    return valid_utf8(std::string(place).append(place.empty() ? "" : ": ").append(message));
}

/// Each one's severity and message.
std::vector<std::pair<std::string, std::string>> listed(const std::vector<Diagnostic>& diagnostics) {
    std::vector<std::pair<std::string, std::string>> all;
    all.reserve(diagnostics.size());
    for (const Diagnostic& diagnostic : diagnostics) {
        all.emplace_back(name_of(diagnostic.severity), message_of(full_place(diagnostic), diagnostic.message));
    }
    return all;
}

Engine engine_of(Texts plugin_path, const Texts& limits) {
    Limits chosen;
    for (const std::string& assignment : limits) {
        chosen.set(assignment);
    }
    return Engine(std::move(plugin_path), chosen);
}

Request request_of(Texts inputs, std::string pipeline, const std::map<std::string, Texts>& params, std::string kernel,
                   std::vector<std::int64_t> launches, const std::vector<std::pair<std::string, std::string>>& labels,
                   std::size_t jobs) {
    Request request{.inputs = std::move(inputs),
                    .pipeline = std::move(pipeline),
                    .kernel = std::move(kernel),
                    .launches = std::move(launches),
                    .jobs = jobs};
    for (const auto& [name, values] : params) {
        request.settings.push_back({name, values, name});
    }
    for (const auto& [name, value] : labels) {
        request.labels.push_back({name, value});
    }
    return request;
}

template <Result (Engine::*Method)(const Request&) const>
Result call(const Engine& engine, Request request, const py::function& on_progress) {
    std::atomic<double> done = 0;
    request.on_progress = [&](double share) { done = share; };
    return interruptibly(
        [&](std::stop_token stop) {
            request.stop = std::move(stop);
            return (engine.*Method)(request);
        },
        [&] { on_progress(done.load()); });
}

py::tuple inputs_in(const Engine& engine, Request request) {
    const FoundInputs found = interruptibly([&](std::stop_token stop) {
        request.stop = std::move(stop);
        return engine.find_inputs(request);
    });
    const auto as_bytes = [](const std::vector<std::string>& texts) {
        py::list list;
        for (const std::string& text : texts) {
            list.append(py::bytes(text));
        }
        return list;
    };
    return py::make_tuple(as_bytes(found.paths), as_bytes(found.remarks));
}

void release_capsule(void* pointer) {
    const std::unique_ptr<ArrowArrayStream> stream(static_cast<ArrowArrayStream*>(pointer));
    if (stream->release != nullptr) {
        stream->release(stream.get());
    }
}

py::capsule stream(const Result& result, const std::string& name) {
    auto made = std::make_unique<ArrowArrayStream>();
    {
        const py::gil_scoped_release released;
        result.read_table(name, [&](const Table& table) { *made = stream_of(table); });
    }
    return {made.release(), "arrow_array_stream", release_capsule};
}

auto write(Result& result, Texts paths, std::string format, Texts views, Texts tables, bool all, std::int64_t width) {
    const Reports reports{std::move(paths), std::move(format), std::move(views), std::move(tables), all, width};
    return listed(interruptibly([&](std::stop_token stop) { return result.write(reports, std::move(stop)); }));
}

void translate(std::exception_ptr failure) {
    try {
        std::rethrow_exception(std::move(failure));
    } catch (const Error& error) {
        const char* name = error.status() == SS_BAD_INPUT ? "InputError" : "PluginError";
        py::set_error(py::module_::import("stallscope._errors").attr(name),
                      message_of(error.place(), error.what()).c_str());
    }
}

} // namespace
} // namespace stallscope::python

PYBIND11_MODULE(_engine, module) {
    using namespace stallscope::python;
    const py::call_guard<py::gil_scoped_release> released;
    py::register_local_exception_translator(translate);
    module.attr("version") = version();
    module.def("locate_installation", locate_installation);
    py::class_<Request>(module, "Request").def(py::init(&request_of)).def_readwrite("run_names", &Request::run_names);
    py::class_<Result>(module, "Result")
        .def("has_results", &Result::has_results)
        .def("status", &Result::status, released)
        .def("diagnostics", [](const Result& result) { return listed(result.diagnostics()); })
        .def("tripped_gates", &Result::tripped_gates, released)
        .def("table_names", &Result::table_names, released)
        .def("stream", stream)
        .def("write", stallscope::python::write)
        .def("publish", &Result::publish, released);
    py::class_<Engine>(module, "Engine")
        .def(py::init(&engine_of))
        .def("analyze", call<&Engine::analyze>)
        .def("run", call<&Engine::run>)
        .def("diff", call<&Engine::diff>)
        .def("trend", call<&Engine::trend>)
        .def("find_inputs", inputs_in);
}
