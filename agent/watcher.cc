#include "agent/watcher.h"

#include <sys/inotify.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "base/log.h"

namespace gctail {
namespace {

constexpr std::uint32_t kSelfEvents = IN_ATTRIB | IN_CLOSE_WRITE | IN_DELETE_SELF | IN_MOVE_SELF;
constexpr std::uint32_t kFolderEvents = kSelfEvents | IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR;
constexpr std::uint32_t kFileEvents = kSelfEvents | IN_MODIFY;

}  // namespace

Watcher::Watcher(bool enabled) : inotify_(enabled ? inotify_init1(IN_NONBLOCK | IN_CLOEXEC) : -1) {
  if (enabled && !inotify_) {
    log::warn("inotify is not available; polling instead",
              {{"cause", std::strerror(errno)}, {"hint", "raise fs.inotify.max_user_instances"}});
  }
}

bool Watcher::replace(Listener& listener, const std::vector<std::string>& paths) {
  listener.fully_watched_ = inotify_ || paths.empty();
  listener.awaits_a_path_ = false;
  if (!inotify_) return false;

  const std::set<int> earlier = std::exchange(listener.watches_, {});
  bool added = false;
  for (const std::string& path : paths) {
    const int watch = add_watch(listener, path);
    if (watch < 0 || !listener.watches_.insert(watch).second || earlier.contains(watch)) continue;
    listeners_[watch].push_back(&listener);
    added = true;
  }
  for (const int watch : earlier) {
    if (listener.watches_.contains(watch)) continue;
    std::erase(listeners_[watch], &listener);
    if (!listeners_[watch].empty()) continue;
    listeners_.erase(watch);
    inotify_rm_watch(inotify_.number(), watch);
  }
  return added;
}

int Watcher::add_watch(Listener& listener, const std::string& path) {
  std::filesystem::path target = path;
  while (true) {
    int watch = inotify_add_watch(inotify_.number(), target.c_str(), kFolderEvents);
    if (watch < 0 && errno == ENOTDIR) watch = inotify_add_watch(inotify_.number(), target.c_str(), kFileEvents);
    if (watch >= 0) return watch;
    const bool out_of_reach = errno == ENOENT || errno == ENOTDIR || errno == EACCES;
    if (!out_of_reach || !target.has_relative_path()) break;
    listener.awaits_a_path_ = true;
    target = target.parent_path();
  }
  listener.fully_watched_ = false;
  if (!std::exchange(reported_failure_, true)) {
    const char* cause = errno == ENOSPC ? "fs.inotify.max_user_watches is used up" : std::strerror(errno);
    log::warn("cannot add an inotify watch; polling instead", {{"path", path}, {"cause", cause}});
  }
  return -1;
}

void Watcher::dispatch() {
  alignas(inotify_event) std::array<char, 16384> buffer;
  // The reads are limited so that a storm of events cannot hold up the agent. The rest stays queued.
  for (int reads = 0; reads < 16; ++reads) {
    const std::int64_t size = inotify_.read(buffer);
    for (std::int64_t at = 0; at < size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(&buffer[at]);
      deliver(*event);
      at += static_cast<std::int64_t>(sizeof *event + event->len);
    }
    if (size < std::ssize(buffer) / 2) return;
  }
}

void Watcher::deliver(const inotify_event& event) {
  if ((event.mask & IN_Q_OVERFLOW) != 0) {
    if (!std::exchange(reported_overflow_, true)) log::warn("the inotify queue overflowed; polling every log instead");
    for (const auto& [watch, listeners] : listeners_) {
      for (Listener* listener : listeners) listener->on_change(Change::entries);
    }
    return;
  }
  const auto found = listeners_.find(event.wd);
  if (found == listeners_.end()) return;

  const bool in_folder = event.len > 0;
  Change change = Change::entries;
  if (!in_folder && (event.mask & IN_MODIFY) != 0) change = Change::written;
  if (!in_folder && (event.mask & IN_CLOSE_WRITE) != 0) change = Change::closed_by_writer;
  for (Listener* listener : found->second) {
    if (!in_folder || listener->awaits_a_path_ || listener->concerns(event.name)) listener->on_change(change);
  }
}

}  // namespace gctail
