// Unpacks a gzip stream of one or more members, a buffer at a time.
#pragma once

#include <memory>
#include <span>
#include <string_view>

struct z_stream_s;

namespace gctail::tail {

inline constexpr std::string_view kGzipMagic = "\x1F\x8B";

class Inflater {
 public:
  Inflater();

  // Takes from the front of `input` and returns the bytes written. Zero means: it needs more input, or is damaged.
  std::size_t inflate(std::string_view& input, std::span<char> output);
  // Did the input so far end with a member's trailer?
  bool is_complete() const { return is_complete_; }
  bool is_damaged() const { return is_damaged_; }

 private:
  struct Deleter {
    void operator()(z_stream_s* stream) const;
  };

  std::unique_ptr<z_stream_s, Deleter> stream_;
  bool is_complete_ = false;
  bool is_damaged_ = false;
};

}  // namespace gctail::tail
