#pragma once

#include "io/unpack.hpp"

namespace stallscope::host {

struct InputOptions {
    bool text = false;
    DamageHandler on_damage{}; ///< by default, damage is an error
    std::function<void(double share_done)> on_progress{};
};

/// A file, unpacked and, if asked for, decoded.
class InputFile {
public:
    InputFile(std::string path, InputOptions options);

    std::size_t read(char* buffer, std::size_t capacity) { return source_->read(buffer, capacity); }
    /// The next bytes, which stay unread.
    std::string_view peek(std::size_t count) { return source_->peek(count); }
    /// All that is left, valid as long as this object.
    std::string_view rest();
    /// The same, up to the limit of that name.
    std::string_view rest(std::string_view limit_name) { return rest(limit_name, 0); }

private:
    std::string_view rest(std::string_view limit_name, std::size_t always_allowed);

    std::string path_;
    std::size_t file_size_ = 0;
    std::unique_ptr<Source> source_;
    std::string rest_;
};

} // namespace stallscope::host
