// Turns bytes into lines, and gives the same lines however the bytes are cut into chunks.
//
// It decodes UTF-16, splits at LF, CRLF and bare CR, skips NULs, strips wrappers (see wrappers.h) and joins the parts
// of a container's line. Plain lines that lie within one chunk are passed on in batches, without being copied.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "tail/frame/encoding.h"
#include "tail/frame/line_sink.h"

namespace gctail::tail {

// A checkpoint keeps this much of a Framer. It holds no text, because the unfinished part is read again from the file.
struct FramerState {
  Encoding encoding = Encoding::unknown;
  std::int64_t held_bytes = 0;  // This many of the last bytes belong to lines that have not been delivered.
  bool skipping_line = false;   // The next bytes are the rest of a line that was dropped.
  bool skipping_stdout = false;
  bool skipping_stderr = false;

  void fields(auto& archive) {
    archive("encoding", encoding);
    archive("held_bytes", held_bytes);
    archive("skipping_line", skipping_line);
    archive("skipping_stdout", skipping_stdout);
    archive("skipping_stderr", skipping_stderr);
  }
};

class Framer {
 public:
  // A container's line is dropped when this much has been written since its first part.
  static constexpr std::int64_t kMaxJoinSpan = std::int64_t{4} << 20;

  explicit Framer(std::size_t max_line_bytes) : max_line_bytes_(max_line_bytes) {}

  void feed(std::string_view bytes, LineSink& sink);
  // Call this when the input has ended for good. It delivers a last line that has no ending, and resets the Framer.
  void finish(LineSink& sink);
  // Drops anything unfinished and resets the Framer, because what follows has nothing to do with what came before.
  void abandon(LineSink& sink);
  // Call this when the writer has moved to a new file. Half a line is dropped, but a container's parts still join.
  void next_file(LineSink& sink);
  // Skips to the next line ending, so that reading can start anywhere in a file. In UTF-16 the offset must be even.
  void start_mid_line(Encoding encoding);

  // Returns the decoded, unwrapped text after the last whole line.
  std::string_view unfinished_line() const;
  bool is_mid_line() const { return !pending_.empty() || skipping_line_ || !undecoded_.empty(); }

  FramerState save() const;
  // `held` is the last `state.held_bytes` bytes that the saved Framer was fed, or nothing if they are gone.
  void restore(const FramerState& state, std::string_view held);

 private:
  // A Join collects the parts of one line of a container's stdout or stderr.
  struct Join {
    std::string text;
    std::int64_t start = 0;
    bool skipping = false;
  };

  void decode(std::string_view bytes, LineSink& sink);
  void decode_utf16(std::string_view bytes, LineSink& sink);
  void split(std::string_view text, LineSink& sink);
  void split_at_newlines(std::string_view text, std::int64_t end_position, LineSink& sink);
  void hold(std::string_view text, LineSink& sink);
  void end_line(std::string_view last_part, LineSink& sink);
  void drop_half_line(LineSink& sink);
  void unwrap_line(std::string_view line, LineSink& sink);
  void join(Join& stream, std::string_view part, bool is_last, LineSink& sink);
  void drop_join(Join& stream, LineSink& sink);
  void deliver(std::string_view line, LineSink& sink) const;
  bool is_joining() const { return !joins_[0].text.empty() || !joins_[1].text.empty(); }

  std::size_t max_line_bytes_;
  Encoding encoding_ = Encoding::unknown;
  std::string undecoded_;  // This holds too few bytes to tell the encoding, or half a UTF-16 unit.
  Utf16Decoder utf16_;
  std::int64_t position_ = 0;    // This many bytes have been decoded.
  std::int64_t line_start_ = 0;  // This is the position after the last line ending.
  std::string pending_;          // This is the text since line_start_.
  bool skipping_line_ = false;
  bool after_cr_ = false;
  std::array<Join, 2> joins_;  // The first is for stdout, and the second for stderr.
  std::string unescaped_;
};

}  // namespace gctail::tail
