// Where a Follower's lines go, with word of whose they are and of what lies between them.
#pragma once

#include <cstddef>

#include "base/units.h"
#include "tail/frame/line_sink.h"

namespace gctail::tail {

inline constexpr std::size_t kMaxStreams = 4;

// Whose lines come next. Stream 0 is the path's own succession of files. A renamed or unlinked file that goes on
// growing beside its successor (a second JVM took the path) is another stream, which needs a parser of its own.
struct Origin {
  std::size_t stream = 0;
  bool history = false;     // these lines were whole on disk when the family was first followed: not to be counted
  WallTime written_by = 0;  // the file's mtime, taken just before the read
};

class FollowSink : public LineSink {
 public:
  // Before each run of lines, and before on_seam.
  virtual void on_origin(const Origin& origin) = 0;
  // The current stream goes on in another file, or after a truncation or a skipped part of history.
  // `bytes_lost` only where there is evidence of it.
  virtual void on_seam(bool bytes_lost) = 0;
  // A side stream was closed; its number may be reused.
  virtual void on_stream_end(std::size_t stream) = 0;
};

}  // namespace gctail::tail
