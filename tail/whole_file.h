// Reads one file alone from start to end, for the commands that run once. Unlike a Follower it may block, so it also
// reads pipes. Gzip is recognised by content, and the last line needs no ending.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tail/framer.h"
#include "tail/inflater.h"
#include "tail/line_sink.h"
#include "tail/posix.h"

namespace gctail::tail {

class WholeFile {
 public:
  // "-" is standard input. Gives a message that names the path if it cannot be opened.
  static std::variant<WholeFile, std::string> open(const std::string& path, std::size_t max_line_bytes);

  // Delivers the lines of one buffer. False at the end or on an error, when all that could be read has been delivered.
  bool read_some(LineSink& sink);
  // Empty unless reading failed; else a message that names the path.
  const std::string& error() const { return error_; }

  // As stored, so that it compares with size().
  std::int64_t bytes_read() const { return bytes_read_; }
  // For regular files only.
  std::optional<std::int64_t> size() const { return size_; }
  std::optional<WallTime> modified() const { return modified_; }

 private:
  WholeFile(Descriptor file, std::string name, std::size_t max_line_bytes);
  std::optional<std::string_view> read_input();
  bool unpack(std::string_view input, LineSink& sink);
  bool end(std::string error, LineSink& sink);

  Descriptor file_;
  std::string name_;
  Framer framer_;
  std::optional<Inflater> inflater_;
  std::vector<char> input_;
  std::vector<char> unpacked_;
  std::int64_t bytes_read_ = 0;
  std::optional<std::int64_t> size_;
  std::optional<WallTime> modified_;
  std::string error_;
};

}  // namespace gctail::tail
