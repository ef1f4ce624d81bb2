// The unit tests and the fuzzer use this to check that framing does not depend on how the bytes arrive.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "tail/frame/framer.h"

namespace gctail::tail {

// Returns the lines of `bytes`, with "!" before the head of a dropped one. If `restores` is set, a new Framer takes
// over from the saved state after each chunk.
inline std::vector<std::string> frame(std::string_view bytes, std::size_t max_line_bytes, std::size_t chunk_bytes,
                                      bool restores = false) {
  struct Transcript final : LineSink {
    void on_line(std::string_view line) override { lines.emplace_back(line); }
    void on_dropped_line(std::string_view head) override { lines.push_back("!" + std::string(head)); }
    std::vector<std::string> lines;
  } transcript;
  Framer framer(max_line_bytes);
  for (std::size_t fed = 0; fed < bytes.size();) {
    const std::string_view chunk = bytes.substr(fed, chunk_bytes);
    framer.feed(chunk, transcript);
    fed += chunk.size();
    if (!restores) continue;
    const FramerState state = framer.save();
    const auto held = static_cast<std::size_t>(state.held_bytes);
    framer = Framer(max_line_bytes);
    framer.restore(state, bytes.substr(fed - held, held));
  }
  framer.finish(transcript);
  return transcript.lines;
}

}  // namespace gctail::tail
