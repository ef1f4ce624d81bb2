#include "tail/frame/inflater.h"

#include <zlib.h>

namespace gctail::tail {

static void delete_stream(z_stream_s* stream) {
  inflateEnd(stream);
  delete stream;
}

Inflater::Inflater() : stream_(new z_stream{}, delete_stream) {
  constexpr int kGzipOnly = 16;
  is_damaged_ = inflateInit2(stream_.get(), MAX_WBITS + kGzipOnly) != Z_OK;
}

std::size_t Inflater::inflate(std::string_view& input, std::span<char> output) {
  stream_->next_out = reinterpret_cast<Bytef*>(output.data());
  stream_->avail_out = static_cast<uInt>(output.size());
  while (!is_damaged_ && stream_->avail_out > 0) {
    if (is_complete_) {
      while (input.starts_with('\0')) input.remove_prefix(1);  // gzip accepts this padding too.
      if (input.empty()) break;
      inflateReset(stream_.get());
    }
    stream_->next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_->avail_in = static_cast<uInt>(input.size());
    const int result = ::inflate(stream_.get(), Z_NO_FLUSH);
    input.remove_prefix(input.size() - stream_->avail_in);
    is_complete_ = result == Z_STREAM_END;
    if (result == Z_BUF_ERROR) break;
    is_damaged_ = result != Z_OK && !is_complete_;
  }
  return output.size() - stream_->avail_out;
}

}  // namespace gctail::tail
