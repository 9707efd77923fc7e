#pragma once

#include "raw/decoder.hpp"

#include <stallscope/input.hpp>

namespace stallscope::sqtt {

/// Decodes a file a block at a time, so that memory does not grow with it.
class StreamFile {
public:
    StreamFile(Context& context, const std::string& path) : input_(context, path, Input::bytes | Input::allow_cut) {
        refill();
        gfx_ = stream_generation(buffer_);
        if (gfx_ == 0 && !buffer_.empty()) {
            throw InputError(path, "this does not start with the header of a thread trace");
        }
        if (gfx_ > 12) {
            throw InputError(path, "this thread trace is from a chip after gfx12, whose format is not known");
        }
        const std::uint64_t header = gfx_ == 0 ? 0 : word_at(buffer_.data());
        decoder_ = gfx_ <= 9 ? make_gfx9_decoder(header) : make_rdna_decoder(gfx_, header);
    }

    /// 0 for an empty file.
    int gfx() const { return gfx_; }
    bool done() const { return done_; }
    Decoder& decoder() { return *decoder_; }
    const std::string& path() const { return input_.path(); }

    void decode_block() {
        constexpr std::size_t padding = 16;
        const std::size_t size = buffer_.size();
        buffer_.append(padding, '\0');
        const std::size_t used =
            decoder_->decode({buffer_.data(), size}, ended_ ? size : size - Decoder::lookahead - padding, offset_);
        offset_ += used;
        buffer_.resize(size);
        buffer_.erase(0, used);
        done_ = ended_;
        done_ ? decoder_->finish() : refill();
    }

private:
    void refill() {
        constexpr std::size_t block_bytes = std::size_t{1} << 19U;
        ended_ = input_.append_to(buffer_, block_bytes) < block_bytes;
    }

    Input input_;
    std::string buffer_;
    std::uint64_t offset_ = 0;
    bool ended_ = false;
    bool done_ = false;
    int gfx_ = 0;
    std::unique_ptr<Decoder> decoder_;
};

} // namespace stallscope::sqtt
