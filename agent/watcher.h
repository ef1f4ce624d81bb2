// Passes on inotify's events. An event is only a hint that a file may have changed, and a timer looks at it as well.
//
// Folders are watched for their entries and files for writes. Watching a folder for writes would wake the agent for
// every line of every other log in it.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/files.h"

struct inotify_event;

namespace gctail {

enum class Change : std::uint8_t { written, closed_by_writer, entries };

class Watcher {
 public:
  // A listener is told of changes from its first watch() until it is destroyed.
  class Listener {
   public:
    explicit Listener(Watcher& watcher) : watcher_(watcher) {}
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    virtual ~Listener() { watcher_.replace(*this, {}); }

    // Returns true if this entry of a watched folder may matter.
    virtual bool concerns(std::string_view name) const = 0;
    // This must not add or remove watches.
    virtual void on_change(Change change) = 0;

    // Replaces the watched paths. If one is missing, the nearest folder above it is watched. Returns true if a watch
    // is new; the caller should then look again, since a change may have come just before the watch.
    bool watch(const std::vector<std::string>& paths) { return watcher_.replace(*this, paths); }
    bool is_watched() const { return fully_watched_; }

   private:
    friend Watcher;

    Watcher& watcher_;
    std::set<int> watches_;
    bool fully_watched_ = true;
    bool awaits_a_path_ = false;
  };

  // If inotify is not available, the watcher logs a warning and watches nothing.
  explicit Watcher(bool enabled);

  // The descriptor is readable when dispatch() has work, and negative without inotify.
  int descriptor() const { return inotify_.number(); }
  void dispatch();

 private:
  bool replace(Listener& listener, const std::vector<std::string>& paths);
  int add_watch(Listener& listener, const std::string& path);
  void deliver(const inotify_event& event);

  Descriptor inotify_;
  std::unordered_map<int, std::vector<Listener*>> listeners_;
  bool reported_failure_ = false;
  bool reported_overflow_ = false;
};

}  // namespace gctail
