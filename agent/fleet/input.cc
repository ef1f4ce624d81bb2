#include "agent/fleet/input.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/clock.h"
#include "base/files.h"
#include "tail/frame/framer.h"

namespace gctail {
namespace {

class FileInput final : public Input {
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

// Everything on standard input is counted: a pipe has no history.
class StandardInput final : public Input {
 public:
  explicit StandardInput(std::size_t max_line_bytes) : framer_(max_line_bytes) {}

  bool poll(std::size_t /*budget*/, tail::FollowSink& sink) override {
    pollfd request{.fd = STDIN_FILENO, .events = POLLIN};
    if (!status_.readable || ::poll(&request, 1, 0) <= 0) return false;
    std::array<char, 16384> buffer;
    const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
    if (size < 0 && (errno == EAGAIN || errno == EINTR)) return false;
    const std::string cause = size < 0 ? "cannot read standard input: " + std::string(std::strerror(errno)) : "";

    status_.modified = system_clock().wall();
    sink.on_origin({.written_by = *status_.modified});
    if (size > 0) {
      framer_.feed({buffer.data(), static_cast<std::size_t>(size)}, sink);
      return true;
    }
    framer_.finish(sink);
    status_.readable = false;
    status_.problem = cause.empty() ? "standard input has ended" : cause;
    return false;
  }

  std::string_view unfinished_line(std::size_t /*stream*/) const override { return framer_.unfinished_line(); }
  const tail::FollowStatus& status() const override { return status_; }

 private:
  tail::Framer framer_;
  tail::FollowStatus status_{.readable = true, .exists = true, .has_live_file = true, .files = {"standard input"}};
};

}  // namespace

std::unique_ptr<Input> open_input(const std::string& family, const std::optional<tail::FollowerState>& position,
                                  tail::Start start, std::size_t max_line_bytes) {
  if (family == kStandardInput) return std::make_unique<StandardInput>(max_line_bytes);
  const tail::FollowOptions options{.max_line_bytes = max_line_bytes};
  return std::make_unique<FileInput>(position ? tail::Follower(family, *position, options)
                                              : tail::Follower(family, start, options));
}

}  // namespace gctail
