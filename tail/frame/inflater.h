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

  // Takes from the front of `input` and returns the bytes written. It returns 0 if it needs more or finds damage.
  std::size_t inflate(std::string_view& input, std::span<char> output);
  // Returns true if the input so far ends with a member's trailer.
  bool is_complete() const { return is_complete_; }
  bool is_damaged() const { return is_damaged_; }

 private:
  std::unique_ptr<z_stream_s, void (*)(z_stream_s*)> stream_;
  bool is_complete_ = false;
  bool is_damaged_ = false;
};

}  // namespace gctail::tail
