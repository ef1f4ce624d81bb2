// Bytes in, lines out: the same lines however the bytes are cut into chunks.
//
// It decodes UTF-16, splits at LF, CRLF and bare CR, skips NULs, strips wrappers (wrappers.h) and joins the parts of
// a container's line. A plain line that lies within one chunk is passed on where it lies, without a copy,
// and together with its neighbours.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "tail/frame/encoding.h"
#include "tail/frame/line_sink.h"

namespace gctail::tail {

// What a checkpoint needs to rebuild a Framer. It holds no text: the unfinished part is read again from the file.
struct FramerState {
  Encoding encoding = Encoding::unknown;
  std::int64_t held_bytes = 0;  // the last bytes fed that belong to lines not yet delivered
  bool skipping_line = false;   // within a line that was dropped
  bool skipping_stdout = false;
  bool skipping_stderr = false;

  template <class Archive>
  void fields(Archive& archive) {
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
  // The input has ended for good, so its last line needs no ending. The Framer is then as new.
  void finish(LineSink& sink);
  // What follows has nothing to do with what came before: anything unfinished is dropped. The Framer is then as new.
  void abandon(LineSink& sink);
  // The writer moved to a new file: half a line is dropped, but the parts of a container's line go on.
  void next_file(LineSink& sink);
  // The next bytes lie at an arbitrary (for UTF-16, even) place in a file; lines start after the next line ending.
  void start_mid_line(Encoding encoding);

  // The decoded, unwrapped text after the last whole line.
  std::string_view unfinished_line() const;
  // Have bytes been fed since the last line ending?
  bool is_mid_line() const { return !pending_.empty() || skipping_line_ || !undecoded_.empty(); }

  FramerState save() const;
  // `held` is the last `state.held_bytes` bytes that the saved Framer was fed, or nothing if they are gone.
  void restore(const FramerState& state, std::string_view held);

 private:
  // The parts so far of one container stream's line.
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
  std::string undecoded_;  // too few bytes to tell the encoding, or half a UTF-16 unit
  Utf16Decoder utf16_;
  std::int64_t position_ = 0;    // raw bytes decoded
  std::int64_t line_start_ = 0;  // position after the last line ending
  std::string pending_;          // the text since then
  bool skipping_line_ = false;
  bool after_cr_ = false;
  std::array<Join, 2> joins_;  // stdout, stderr
  std::string unescaped_;
};

}  // namespace gctail::tail
