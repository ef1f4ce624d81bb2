// inotify, as a hint that something may have changed. The files hold the truth, and a timer looks at them as well.
//
// Folders are watched for their entries and files for writes. Watching a folder for writes would wake the agent for
// every line of every other log in it.
#pragma once

#include <cstdint>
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
  // Is told of changes from its first watch() until it is destroyed.
  class Listener {
   public:
    explicit Listener(Watcher& watcher) : watcher_(watcher) {}
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    virtual ~Listener() { watcher_.replace(*this, {}); }

    // Whether an entry of a watched folder may matter.
    virtual bool concerns(std::string_view name) const = 0;
    // Must not add or remove watches.
    virtual void on_change(Change change) = 0;

    // Replaces the watched paths; for one that is missing, the nearest folder above it is watched. True where a watch
    // is new, so that a change may have slipped in before it.
    bool watch(const std::vector<std::string>& paths) { return watcher_.replace(*this, paths); }
    bool is_watched() const { return fully_watched_; }

   private:
    friend Watcher;

    Watcher& watcher_;
    std::vector<int> watches_;
    bool fully_watched_ = true;
    bool awaits_a_path_ = false;
  };

  // Where inotify cannot be had, it says so and watches nothing.
  explicit Watcher(bool enabled);

  // Readable when dispatch() has work; negative without inotify.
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
