#include "io/unpack.hpp"

#include "io/session.hpp"

#include <stallscope/context.hpp>

#include <boost/iostreams/filter/zlib.hpp>
#include <boost/iostreams/filter/zstd.hpp>

namespace stallscope::host {
namespace {

namespace io = boost::iostreams;
using namespace std::string_view_literals;

constexpr std::string_view gzip_magic = "\x1f\x8b";
constexpr std::string_view zstd_magic = "\x28\xb5\x2f\xfd";

// The filters are driven directly: through a stream, a damaged file would lose its last good bytes.
class Gzip {
public:
    void step(const char*& in, const char* in_end, char*& out, char* out_end) {
        if (!inside_member_) { // tape archivers pad with zeros
            in = std::find_if(in, in_end, [](char byte) { return byte != 0; });
            inside_member_ = in != in_end;
        }
        try {
            if (inside_member_ && !filter_.filter().filter(in, in_end, out, out_end, false)) {
                filter_.filter().close();
                inside_member_ = false;
            }
        } catch (const io::zlib_error& error) {
            if (error.error() != io::zlib::buf_error) { // which only asks for more input
                throw;
            }
        }
    }
    bool ended_whole() const { return !inside_member_; }

private:
    static constexpr int window_with_gzip_header = 15 + 16;
    io::zlib_decompressor filter_{window_with_gzip_header};
    bool inside_member_ = false;
};

class Zstd {
public:
    void step(const char*& in, const char* in_end, char*& out, char* out_end) {
        filter_.filter().filter(in, in_end, out, out_end, false);
    }
    /// The filter does not tell where frames end. One more frame decodes properly only if the last one did end.
    bool ended_whole() {
        constexpr std::string_view frame_of_x = "\x28\xb5\x2f\xfd\x20\x01\x09\x00\x00x"sv;
        std::array<char, 64> decoded{};
        const char* in = frame_of_x.data();
        char* out = decoded.data();
        step(in, in + frame_of_x.size(), out, out + decoded.size());
        return std::string_view(decoded.data(), out) == "x";
    }

private:
    io::zstd_decompressor filter_;
};

/// Real logs come in any size, but unlike a bomb they do not shrink to less than a hundredth.
std::size_t most_unpacked(std::size_t packed_size) {
    constexpr std::size_t natural_growth = 100;
    const Limit most = limit_named("unpacked-bytes");
    return most.chosen ? most.value : std::max(most.value, natural_growth * packed_size);
}

template <class Codec> class Unpacker : public Source {
public:
    Unpacker(std::unique_ptr<Source> packed, std::string path, std::size_t packed_size, DamageHandler on_damage)
        : packed_(std::move(packed)), path_(std::move(path)), packed_size_(packed_size),
          on_damage_(std::move(on_damage)) {}

protected:
    std::size_t read_some(char* buffer, std::size_t capacity) override {
        char* out = buffer;
        try {
            while (out == buffer && !ended_) {
                advance(out, buffer + std::min<std::size_t>(capacity, INT_MAX));
            }
        } catch (const std::ios_base::failure&) {
            ended_ = true;
            damage_ = "the compressed data is damaged or cut off";
        }
        if (out == buffer && !damage_.empty()) {
            on_damage_(std::exchange(damage_, {}));
        }
        const auto size = static_cast<std::size_t>(out - buffer);
        total_ += size;
        if (total_ > most_ || is_bound_past_limit()) {
            throw InputError(path_, "its unpacked size is " + past_limit("unpacked-bytes"));
        }
        return size;
    }

private:
    /// Parsing gigabytes only to refuse them would take a minute, so after a fair sample the rate so far decides.
    bool is_bound_past_limit() const {
        constexpr std::size_t fair_sample = std::size_t{1} << 26U;
        const auto used = static_cast<double>(packed_read_ - static_cast<std::size_t>(in_end_ - in_));
        return total_ > fair_sample &&
               static_cast<double>(total_) / used * static_cast<double>(packed_size_) > static_cast<double>(most_);
    }

    void advance(char*& out, char* out_end) {
        if (in_ == in_end_) {
            in_ = block_.data();
            in_end_ = in_ + packed_->read(block_.data(), block_.size());
            packed_read_ += static_cast<std::size_t>(in_end_ - in_);
        }
        const bool last = in_ == in_end_;
        const char* const before = out;
        codec_.step(in_, in_end_, out, out_end);
        if (last && out == before) {
            ended_ = true;
            damage_ = codec_.ended_whole() ? "" : "the compressed data is cut off";
        }
    }

    std::unique_ptr<Source> packed_;
    std::string path_;
    std::size_t packed_size_;
    std::size_t packed_read_ = 0;
    DamageHandler on_damage_;
    Codec codec_;
    std::string block_ = std::string(std::size_t{1} << 16U, '\0');
    const char* in_ = nullptr;
    const char* in_end_ = nullptr;
    std::size_t total_ = 0;
    std::size_t most_ = most_unpacked(packed_size_);
    bool ended_ = false;
    std::string damage_;
};

} // namespace

bool is_packed(Source& source) {
    const std::string_view start = source.peek(zstd_magic.size());
    return start.starts_with(gzip_magic) || start == zstd_magic;
}

std::unique_ptr<Source> unpacked(std::unique_ptr<Source> source, const std::string& path, std::size_t packed_size,
                                 DamageHandler on_damage) {
    if (source->peek(gzip_magic.size()) == gzip_magic) {
        return std::make_unique<Unpacker<Gzip>>(std::move(source), path, packed_size, std::move(on_damage));
    }
    return std::make_unique<Unpacker<Zstd>>(std::move(source), path, packed_size, std::move(on_damage));
}

} // namespace stallscope::host
