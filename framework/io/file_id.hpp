#pragma once

#include <cstdint>
#include <fcntl.h>
#include <optional>
#include <string>
#include <sys/stat.h>
#include <tuple>

namespace stallscope::host {

/// What a file or folder is, whichever path or link leads to it.
struct FileId {
    /// Device, inode and time of birth. The last tells a file from a deleted one whose inode it got.
    std::tuple<std::uint32_t, std::uint32_t, std::uint64_t, std::int64_t, std::uint32_t> key;

    bool operator==(const FileId& other) const { return key == other.key; }
    bool operator<(const FileId& other) const { return key < other.key; }

    /// Nothing for a missing path, a pipe or a device. "-" is standard input.
    static std::optional<FileId> of(const std::string& path) {
        struct statx status{};
        const char* name = path == "-" ? "/dev/stdin" : path.c_str();
        if (::statx(AT_FDCWD, name, 0, STATX_TYPE | STATX_INO | STATX_BTIME, &status) != 0 ||
            (!S_ISREG(status.stx_mode) && !S_ISDIR(status.stx_mode))) {
            return std::nullopt;
        }
        const statx_timestamp birth = (status.stx_mask & STATX_BTIME) != 0 ? status.stx_btime : statx_timestamp{};
        return FileId{{status.stx_dev_major, status.stx_dev_minor, status.stx_ino, birth.tv_sec, birth.tv_nsec}};
    }
};

} // namespace stallscope::host
