#include "modules.hpp"

#include "wire.hpp"

#include <cstring>

namespace stallscope::ncu {
namespace {

namespace source_field {
constexpr Tag reference = 1, cubin = 4, files = 8, relocations = 9;
} // namespace source_field

constexpr std::uint64_t instruction_bytes = 16; // from Volta on
constexpr std::string_view kernel_address_metric = "launch__function_pcs";

using Instances = std::vector<std::pair<std::uint64_t, double>>;

Instances by_address(std::string_view metric) {
    Instances instances;
    each_instance(metric,
                  [&](const Value& key, const Value& value) { instances.emplace_back(key.whole, value.number); });
    const auto lower = [](const auto& a, const auto& b) { return a.first < b.first; };
    if (!std::is_sorted(instances.begin(), instances.end(), lower)) {
        std::stable_sort(instances.begin(), instances.end(), lower);
    }
    return instances;
}

std::uint64_t first_address(std::string_view metric) {
    const double total = total_of(metric).number;
    std::uint64_t address = total > 0 && total < 1e19 ? static_cast<std::uint64_t>(total) : 0;
    each_instance(metric, [&](const Value& key, const Value& value) {
        address = key.whole == 0 && value.whole != 0 ? value.whole : address;
    });
    return address;
}

/// Adds to a sorted set of addresses. Most metrics bring none that is new.
void add_addresses(std::vector<std::uint64_t>& addresses, const Instances& instances) {
    const std::size_t before = addresses.size();
    std::size_t next = 0;
    for (const auto& instance : instances) {
        while (next < before && addresses[next] < instance.first) {
            ++next;
        }
        if (next == before || addresses[next] != instance.first) {
            addresses.push_back(instance.first);
        }
    }
    std::inplace_merge(addresses.begin(), addresses.begin() + static_cast<std::ptrdiff_t>(before), addresses.end());
    addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());
}

/// Metrics leave out instructions that never ran. Put them back, so that a listing has no holes, unless they are
/// most of a large function: a thousand launches of that would take more memory than their report.
void fill_gaps(std::vector<std::uint64_t>& addresses, const Layout& layout) {
    constexpr std::size_t always_filled = 512;
    constexpr std::size_t most_growth = 4;
    for (const auto& [base, section] : layout) {
        const auto first = std::lower_bound(addresses.begin(), addresses.end(), base);
        const auto end = std::partition_point(first, addresses.end(), [&, start = base, code = section](auto address) {
            return address - start < code->machine_code.size();
        });
        const std::size_t count = first == end ? 0 : ((*std::prev(end) - base) / instruction_bytes) + 1;
        if (count <= always_filled + (most_growth * static_cast<std::size_t>(end - first))) {
            Instances all(count);
            for (std::size_t index = 0; index < count; ++index) {
                all[index].first = base + (index * instruction_bytes);
            }
            add_addresses(addresses, all);
        }
    }
}

const Layout::value_type* section_at(const Layout& layout, std::uint64_t address) {
    const auto after = layout.upper_bound(address);
    const auto* section = after == layout.begin() ? nullptr : &*std::prev(after);
    return section != nullptr && address - section->first < section->second->machine_code.size() ? section : nullptr;
}

void place(Instruction& instruction, std::span<const Cubin::LineStart> lines, const SourceFiles& files) {
    instruction.where = lines.empty() ? SourceLine() : lines.back().where;
    for (const Cubin::LineStart& line : lines) {
        if (line.where != instruction.where && line.where.known() && !files.is_system(line.where.file)) {
            instruction.callers.push_back(line.where);
        }
    }
}

Instruction instruction_at(std::uint64_t address, const Layout& layout, bool has_fixed_width,
                           const SourceFiles& files) {
    Instruction instruction;
    instruction.address = address;
    if (const auto* found = section_at(layout, address)) {
        const auto& [base, section] = *found;
        const std::uint64_t offset = address - base;
        place(instruction, section->lines_at(offset), files);
        if (has_fixed_width && section->machine_code.size() - offset >= instruction_bytes) {
            std::memcpy(instruction.encoding.emplace().data(), &section->machine_code[offset], instruction_bytes);
        }
    }
    return instruction;
}

/// A value for each address; 0 where the metric has no instance.
std::vector<double> spread(const Instances& instances, const std::vector<std::uint64_t>& addresses) {
    std::vector<double> values(addresses.size());
    std::size_t next = 0;
    for (const auto& [address, value] : instances) {
        while (next < addresses.size() && addresses[next] < address) {
            ++next;
        }
        if (next < addresses.size() && addresses[next] == address) {
            values[next] += value;
        }
    }
    return values;
}

/// As the source page words a set of flags. `names` begin with the flag of value 1.
std::string flag_names(double flags, std::initializer_list<std::string_view> names) {
    std::string text;
    auto bits = flags > 0 && flags < 1024 ? static_cast<unsigned>(flags) : 0U;
    for (const std::string_view name : names) {
        if ((bits & 1U) != 0 && !name.empty()) {
            text.append(text.empty() ? "" : ",").append(name);
        }
        bits >>= 1U;
    }
    return text;
}

bool describes_access(std::string_view metric) {
    return metric == "memory_type" || metric == "memory_access_type" || metric == "memory_access_size_type";
}

void describe_access(Instruction& instruction, std::string_view metric, double value) {
    if (metric == "memory_type") {
        instruction.memory_type = flag_names(value, {"", "", "Global", "Local", "Shared", "Texture", "Tmem"});
    } else if (metric == "memory_access_type") {
        instruction.memory_access_type = flag_names(value, {"", "Load", "Store", "Atomic", "Shift"});
    } else if (value < 1e9) {
        instruction.memory_access_bits = static_cast<std::int64_t>(value);
    }
}

void add_metric(Code& code, std::string_view metric, std::vector<double> values) {
    if (!describes_access(metric)) {
        code.figures.push_back({std::string(metric), std::move(values)});
        return;
    }
    for (std::size_t position = 0; position < values.size(); ++position) {
        if (values[position] > 0) {
            describe_access(code.instructions[position], metric, values[position]);
        }
    }
}

} // namespace

bool describes_code(std::string_view metric) {
    return metric == kernel_address_metric || describes_access(metric) || !figure_column(metric).empty();
}

void Modules::add(std::uint64_t process, std::string_view message) {
    Module& module = modules_[{number_field(message, source_field::reference).value_or(0), process}];
    const std::string_view image = bytes_field(message, source_field::cubin);
    if (const std::size_t hash = TextHash()(image); !image.empty() && hash != module.image_hash) {
        module = {std::string(image), hash, nullptr, {}, {}};
    }
    each_field(bytes_field(message, source_field::relocations), 1, [&](std::string_view function) {
        module.loaded.emplace_back(bytes_field(function, 1), number_field(function, 2).value_or(0));
    });
    each_field(bytes_field(message, source_field::files), 1, [&](std::string_view file) {
        files_->set_content(files_->id(bytes_field(file, 1)), bytes_field(file, 2));
    });
}

const Modules::Module* Modules::loaded_module(ModuleKey key, const CodeRecord& record, std::uint64_t kernel_address) {
    // A block of sources need not name its process.
    const auto found = modules_.contains(key) ? modules_.find(key) : modules_.lower_bound({key.reference, 0});
    if (found == modules_.end() || found->first.reference != key.reference) {
        return nullptr;
    }
    Module& module = found->second;
    if (!module.cubin) {
        module.cubin = std::make_unique<Cubin>(std::move(module.image), module.image_hash, *files_);
    }
    module.loaded.emplace_back(record.mangled_name, kernel_address);
    for (const auto& [name, address] : std::exchange(module.loaded, {})) {
        if (const auto function = module.cubin->function(name); function && address > function->offset) {
            module.layout[address - function->offset] = function->section;
        }
    }
    return &module;
}

Layout Modules::layout(const CodeRecord& record, std::uint64_t kernel_address,
                       const std::vector<std::uint64_t>& addresses) {
    Layout used;
    for (const ModuleKey& key : record.modules) {
        const Module* whole = loaded_module(key, record, kernel_address);
        for (auto address = addresses.begin(); whole != nullptr && address != addresses.end(); ++address) {
            if (const auto* section = section_at(whole->layout, *address)) {
                used.insert(*section);
            }
        }
    }
    return used;
}

std::optional<LoadedKernel> Modules::kernel(const CodeRecord& record) {
    if (record.mangled_name.empty() || record.modules.empty()) {
        return std::nullopt;
    }
    const auto metric =
        std::ranges::find(record.metrics, kernel_address_metric, [](const auto& one) { return one.first; });
    std::uint64_t address = metric != record.metrics.end() ? first_address(metric->second) : 0;
    const Module* module = loaded_module(record.modules.front(), record, address);
    const auto function = module != nullptr ? module->cubin->function(record.mangled_name) : std::nullopt;
    if (!function) {
        return std::nullopt;
    }
    for (auto place = module->layout.begin(); address == 0 && place != module->layout.end(); ++place) {
        address = place->second == function->section ? place->first + function->offset : 0;
    }
    return LoadedKernel{module->cubin.get(), *function, address};
}

Code Modules::code(const CodeRecord& record, bool has_fixed_width) {
    std::uint64_t kernel_address = 0;
    std::vector<std::pair<std::string_view, Instances>> metrics;
    std::vector<std::uint64_t> addresses;
    for (const auto& [name, message] : record.metrics) {
        if (name == kernel_address_metric) {
            kernel_address = first_address(message);
            continue;
        }
        // A total with no instances cannot be laid over the code, unless it is zero.
        if (Instances instances = by_address(message); !instances.empty() || !(total_of(message).number > 0)) {
            add_addresses(addresses, instances);
            metrics.emplace_back(name, std::move(instances));
        }
    }
    Code code;
    if (addresses.empty()) {
        return code;
    }
    const Layout sections = layout(record, kernel_address, addresses);
    if (has_fixed_width) {
        fill_gaps(addresses, sections);
    }
    code.instructions.reserve(addresses.size());
    for (const std::uint64_t address : addresses) {
        code.instructions.push_back(instruction_at(address, sections, has_fixed_width, *files_));
    }
    for (const auto& [name, instances] : metrics) {
        add_metric(code, name, spread(instances, addresses));
    }
    return code;
}

} // namespace stallscope::ncu
