#pragma once

#include "listing/listing.hpp"
#include "raw/decoder.hpp"

namespace stallscope::sqtt {

/// Turns the addresses in one stream into the listing's.
class AddressMap {
public:
    AddressMap(const Listing& listing, std::optional<std::int64_t> load_address)
        : load_address_(load_address), given_(load_address.has_value()) {
        for (const Line& line : listing.lines) {
            if (line.address >= 0 && (line.entry || &line == listing.lines.data())) {
                entries_.insert(*line.address);
            }
            last_address_ = std::max(last_address_, line.address.value_or(0));
        }
    }

    Location locate(const CodeObjects& announced, std::uint64_t address, bool starts_wave) {
        const auto location = load_address_ && (given_ || unlinked()) ? std::nullopt : announced.find(address);
        if (location && (!unlinked() || location->address <= last_address_)) {
            return *location;
        }
        const auto absolute = static_cast<std::int64_t>(address);
        if (!load_address_ && starts_wave && address != 0) {
            load_address_ = guess(absolute);
        }
        return {std::nullopt, address == 0 ? 0 : absolute - load_address_.value_or(0)};
    }

    std::optional<std::int64_t> guessed() const { return given_ ? std::nullopt : load_address_; }

private:
    /// One kernel at address 0 is an object file from before the linker placed it.
    bool unlinked() const { return entries_.size() == 1 && *entries_.begin() == 0; }

    /// Code is loaded at the start of a page, so a wave's offset in its page names the kernel, if only one has it.
    std::optional<std::int64_t> guess(std::int64_t start) const {
        constexpr std::int64_t page = 4096;
        const auto fits = [&](std::int64_t entry) {
            return unlinked() || (entry <= start && (start - entry) % page == 0);
        };
        if (std::count_if(entries_.begin(), entries_.end(), fits) != 1) {
            return std::nullopt;
        }
        return start - *std::find_if(entries_.begin(), entries_.end(), fits);
    }

    std::optional<std::int64_t> load_address_;
    bool given_;
    std::set<std::int64_t> entries_;
    std::int64_t last_address_ = 0;
};

} // namespace stallscope::sqtt
