// Where lines go once they are whole, in order, and stripped of any wrapper.
#pragma once

#include <span>
#include <string_view>

namespace gctail::tail {

class LineSink {
 public:
  virtual ~LineSink() = default;

  // Without its ending; valid only during the call.
  virtual void on_line(std::string_view line) = 0;
  // The same for several in a row, which a sink may take in less time.
  virtual void on_lines(std::span<const std::string_view> lines) {
    for (const std::string_view line : lines) on_line(line);
  }
  // A line was dropped, being over the limit or never finished. `head` is its first bytes, where they are known.
  virtual void on_dropped_line(std::string_view head) = 0;
};

class MutedSink final : public LineSink {
 public:
  void on_line(std::string_view /*line*/) override {}
  void on_dropped_line(std::string_view /*head*/) override {}
};

}  // namespace gctail::tail
