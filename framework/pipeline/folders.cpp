#include "pipeline/folders.hpp"

#include "io/table_folder.hpp"
#include "pipeline/pipeline.hpp"

#include <stallscope/folder.hpp>
#include <stallscope/text.hpp>

#include <fmt/core.h>

#include <cstring>

namespace stallscope::host {
namespace {

std::string_view pipeline_of(const PluginInfo& reader) { return reader.spec["pipeline"].text(); }

/// Whether one of the others is this reader, or shares its pipeline.
bool is_akin(const PluginInfo* reader, const Readers& others) {
    return std::ranges::any_of(others, [&](const PluginInfo* other) {
        return other == reader || (!pipeline_of(*reader).empty() && pipeline_of(*reader) == pipeline_of(*other));
    });
}

/// A link such as `latest` is no further input if what it leads to is one.
void drop_aliases(std::vector<FolderContents::Input>& inputs, const std::string& top) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    const fs::path root = fs::canonical(top, ignored);
    const auto is_direct = [&](const std::string& path) {
        return fs::canonical(path, ignored) / "" ==
               (root / fs::path(path).lexically_relative(top) / "").lexically_normal();
    };
    std::set<fs::path> direct;
    for (const auto& input : inputs) {
        if (is_direct(input.path)) {
            direct.insert(fs::canonical(input.path, ignored));
        }
    }
    std::erase_if(inputs, [&](const auto& input) {
        return direct.size() != inputs.size() && !is_direct(input.path) &&
               direct.contains(fs::canonical(input.path, ignored));
    });
}

class Walk {
public:
    Walk(const Readers& readers, Run& run) : readers_(&readers), run_(&run) {}

    /// `owners` are the readers that have taken a folder above. Each answers for the files of its kind below that.
    void visit(const std::string& folder, const Recognition& claim, Readers owners) {
        FolderEntries entries = folder_entries(folder);
        const bool taken = holds(claim, entries.folders);
        if (taken) {
            found_.inputs.push_back({folder, claim.reader});
            owners.push_back(claim.reader);
            for (const PluginInfo* rival : claim.sure) { // it holds a whole run of another kind too
                if (!is_akin(rival, owners)) {
                    found_.inputs.push_back({folder, rival});
                    owners.push_back(rival);
                }
            }
        }
        if (const auto id = FileId::of(folder); !id || !seen_.insert(*id).second) {
            return;
        }
        std::erase_if(entries.files, [tables = TableFolder(folder).names()](const std::string& path) {
            return std::ranges::binary_search(tables, base_name(path));
        });
        Readers spoken_for = owners;
        if (taken) { // the contest for a folder is also that for its files
            spoken_for.insert(spoken_for.end(), claim.bidders.begin(), claim.bidders.end());
        }
        add_files(entries.files, spoken_for, taken ? Effort::glance : Effort::brief);
        for (const std::string& inner : entries.folders) {
            const Recognition answer = ask_readers(inner, *readers_, Effort::brief);
            if (answer.reader == nullptr || !is_akin(answer.reader, owners)) {
                visit(inner, answer, owners);
            }
        }
    }

    FolderContents finish(const std::string& top) && {
        std::vector<FolderContents::Input>& inputs = found_.inputs;
        drop_aliases(inputs, top);
        if (!std::ranges::all_of(inputs, [&](auto& input) { return is_last_resort(*input.reader); })) {
            std::erase_if(inputs, [&](auto& input) {
                return is_last_resort(*input.reader) && !passed_over_.emplace_back(input.path).empty();
            });
        }
        std::ranges::stable_sort(inputs,
                                 [](auto& a, auto& b) { return ::strverscmp(a.path.c_str(), b.path.c_str()) < 0; });
        if (constexpr std::size_t most_named = 5; !passed_over_.empty()) {
            const std::size_t count = passed_over_.size();
            passed_over_.resize(std::min(count, most_named));
            remark(Severity::note, {},
                   fmt::format("not taken for a profiler's output, and not read: {}{}", join(passed_over_, ", "),
                               count > most_named ? fmt::format(" and {} more", count - most_named) : ""));
        }
        return std::move(found_);
    }

private:
    /// A reader that only guesses at a folder yields to one that is sure of a folder inside it.
    bool holds(const Recognition& claim, const std::vector<std::string>& inner, int depth = 3) const {
        if (claim.reader == nullptr || claim.match >= SS_LIKELY || depth == 0) {
            return claim.reader != nullptr;
        }
        return std::ranges::all_of(inner, [&](const std::string& folder) {
            return ask_readers(folder, *readers_, Effort::brief).match < SS_LIKELY &&
                   holds(claim, folder_entries(folder).folders, depth - 1);
        });
    }

    /// Sources and saved results often lie beside the profiles that they belong to.
    bool is_last_resort(const PluginInfo& reader) {
        const auto [entry, added] = last_resorts_.try_emplace(&reader, reader.spec["makes"].at(0).text() == "*");
        if (const std::string name(pipeline_of(reader)); added && run_->registry->pipelines().contains(name)) {
            entry->second = Pipeline(name, *run_->registry)["in_folders"].text() == "alone";
        }
        return entry->second;
    }

    /// Leaves out those of the kinds that are spoken for.
    void add_files(const std::vector<std::string>& files, const Readers& spoken_for, Effort effort) {
        const bool owned = !spoken_for.empty();
        const auto is_spoken_for = [&](const PluginInfo* reader) { return is_akin(reader, spoken_for); };
        Readers asked = *readers_;
        std::erase_if(asked, [&](auto* reader) { return owned && (is_spoken_for(reader) || is_last_resort(*reader)); });
        std::vector<Recognition> answers(asked.empty() ? 0 : files.size());
        run_->pool.for_each(answers.size(), [&](std::size_t at) {
            try {
                answers[at] = ask_readers(files[at], asked, effort);
                if (owned && answers[at].match >= SS_LIKELY &&
                    std::ranges::any_of(ask_readers(files[at], *readers_, Effort::brief).sure, is_spoken_for)) {
                    answers[at] = {}; // two kinds of reader know it
                }
            } catch (const InputError& error) {
                answers[at].damage = error.what();
            }
        });
        for (std::size_t at = 0; at < answers.size(); ++at) {
            const Recognition& answer = answers[at];
            if (answer.match >= SS_LIKELY) {
                found_.inputs.push_back({files[at], answer.reader});
            } else if (owned) {
                continue;
            } else if (!answer.unread.empty() || !answer.damage.empty() || !answer.faults.empty()) {
                remark(Severity::warning, files[at], std::string("skipped: ") + answer.refusal({}, false, {}).what());
            } else {
                passed_over_.push_back(files[at]);
            }
        }
    }

    void remark(Severity severity, const std::string& place, const std::string& message) {
        found_.remarks.push_back({severity, {}, place, message});
    }

    const Readers* readers_;
    Run* run_;
    std::set<FileId> seen_; ///< folders, to which links may lead in a circle
    std::map<const PluginInfo*, bool> last_resorts_;
    std::vector<std::string> passed_over_;
    FolderContents found_;
};

} // namespace

FolderContents inputs_in(const std::string& folder, const Recognition& claim, const Readers& readers, Run& run) {
    Walk walk(readers, run);
    walk.visit(folder, claim, {});
    return std::move(walk).finish(folder);
}

} // namespace stallscope::host
