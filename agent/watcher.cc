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
constexpr std::uint32_t kFileEvents = kSelfEvents | IN_OPEN | IN_MODIFY | IN_CLOSE_NOWRITE;

}  // namespace

int Watches::add(const Descriptor& inotify, const std::string& path) {
  if (!inotify) return 0;
  for (std::filesystem::path target = path;; target = target.parent_path()) {
    int watch = inotify_add_watch(inotify.number(), target.c_str(), kFolderEvents);
    if (watch < 0 && errno == ENOTDIR) watch = inotify_add_watch(inotify.number(), target.c_str(), kFileEvents);
    if (watch >= 0) {
      numbers.insert(watch);
      return target == path ? watch : 0;
    }
    const bool out_of_reach = errno == ENOENT || errno == ENOTDIR || errno == EACCES;
    if (!out_of_reach || !target.has_relative_path()) break;
    awaits_a_path = true;
  }
  failure = errno;
  failed_path = path;
  return 0;
}

Watcher::Watcher(bool enabled)
    : inotify_(std::make_shared<Descriptor>(enabled ? inotify_init1(IN_NONBLOCK | IN_CLOEXEC) : -1)) {
  if (enabled && !*inotify_) {
    log::warn("inotify is not available; polling instead",
              {{"cause", std::strerror(errno)}, {"hint", "raise fs.inotify.max_user_instances"}});
  }
}

bool Watcher::replace(Listener& listener, Watches watches) {
  listener.fully_watched_ = *inotify_ && watches.failure == 0;
  listener.awaits_a_path_ = watches.awaits_a_path;
  if (watches.failure != 0 && !std::exchange(reported_failure_, true)) {
    const char* cause =
        watches.failure == ENOSPC ? "fs.inotify.max_user_watches is used up" : std::strerror(watches.failure);
    log::warn("cannot add an inotify watch; polling instead", {{"path", watches.failed_path}, {"cause", cause}});
  }

  const std::set<int> earlier = std::exchange(listener.watches_, std::move(watches.numbers));
  bool added = false;
  for (const int watch : listener.watches_) {
    if (earlier.contains(watch)) continue;
    listeners_[watch].push_back(&listener);
    added = true;
  }
  for (const int watch : earlier) {
    if (listener.watches_.contains(watch)) continue;
    std::erase(listeners_[watch], &listener);
    if (!listeners_[watch].empty()) continue;
    listeners_.erase(watch);
    inotify_rm_watch(descriptor(), watch);
  }
  return added;
}

void Watcher::dispatch() {
  alignas(inotify_event) std::array<char, 16384> buffer;
  // The reads are limited so that a storm of events cannot hold up the agent. The rest stays queued.
  for (int reads = 0; reads < 16; ++reads) {
    const std::int64_t size = inotify_->read(buffer);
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
      for (Listener* listener : listeners) listener->on_change({FileChange::unknown});
    }
    return;
  }
  const auto found = listeners_.find(event.wd);
  if (found == listeners_.end()) return;

  const bool in_folder = event.len > 0;
  FileChange change = FileChange::entries;
  if (!in_folder && (event.mask & IN_MODIFY) != 0) change = FileChange::written;
  if ((event.mask & IN_OPEN) != 0) change = FileChange::opened;
  if ((event.mask & IN_CLOSE_NOWRITE) != 0) change = FileChange::closed_by_reader;
  if ((event.mask & IN_ATTRIB) != 0) change = FileChange::attributes;
  if ((event.mask & IN_CLOSE_WRITE) != 0) change = in_folder ? FileChange::entry_closed : FileChange::closed_by_writer;
  const std::string_view name = in_folder ? event.name : "";
  for (Listener* listener : found->second) {
    if (!in_folder || listener->awaits_a_path_ || listener->concerns(name))
      listener->on_change({change, event.wd, name});
  }
}

}  // namespace gctail
