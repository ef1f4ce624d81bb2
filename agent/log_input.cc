#include "agent/log_input.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>

#include "base/files.h"
#include "tail/frame/framer.h"

namespace gctail {
namespace {

class FileInput final : public LogInput {
 public:
  explicit FileInput(tail::Follower follower) : follower_(std::move(follower)) {}

  bool poll(std::size_t budget, tail::FollowSink& sink) override { return follower_.poll(budget, sink); }
  std::string_view unfinished_line(std::size_t stream) const override { return follower_.unfinished_line(stream); }
  const tail::FollowStatus& status() const override { return follower_.status(); }
  void rescan() override { follower_.rescan(); }
  bool concerns(std::string_view file_name) const override { return follower_.concerns(file_name); }
  std::optional<tail::FollowerState> save() const override { return follower_.save(); }

  std::vector<std::string> watch_paths() const override {
    std::vector<std::string> paths = follower_.watch_paths();
    paths.insert(paths.end(), status().files.begin(), status().files.end());
    return paths;
  }

 private:
  tail::Follower follower_;
};

// Everything on standard input is counted, because a pipe has no history.
class StandardInput final : public LogInput {
 public:
  explicit StandardInput(const tail::FollowOptions& options)
      : clock_(*options.clock), framer_(options.max_line_bytes) {}

  bool poll(std::size_t /*budget*/, tail::FollowSink& sink) override {
    pollfd request{.fd = STDIN_FILENO, .events = POLLIN};
    if (!status_.readable || ::poll(&request, 1, 0) <= 0) return false;
    std::array<char, 16384> buffer;
    const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
    if (size < 0 && (errno == EAGAIN || errno == EINTR)) return false;
    if (size <= 0) status_.problem = size < 0 ? describe_errno("read", "standard input") : "standard input has ended";

    status_.modified = clock_.wall();
    sink.on_origin({.written_by = *status_.modified});
    if (size > 0) {
      framer_.feed({buffer.data(), static_cast<std::size_t>(size)}, sink);
      return true;
    }
    framer_.finish(sink);
    status_.readable = false;
    return false;
  }

  std::string_view unfinished_line(std::size_t /*stream*/) const override { return framer_.unfinished_line(); }
  const tail::FollowStatus& status() const override { return status_; }

 private:
  const Clock& clock_;
  tail::Framer framer_;
  tail::FollowStatus status_{.readable = true, .exists = true, .has_live_file = true, .files = {"standard input"}};
};

}  // namespace

std::unique_ptr<LogInput> open_input(const std::string& family, const std::optional<tail::FollowerState>& position,
                                     tail::Start start, const tail::FollowOptions& options) {
  if (family == kStandardInput) return std::make_unique<StandardInput>(options);
  return std::make_unique<FileInput>(position ? tail::Follower(family, *position, options)
                                              : tail::Follower(family, start, options));
}

}  // namespace gctail
