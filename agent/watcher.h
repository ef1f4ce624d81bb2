// Passes on inotify's events. An event is only a hint that a file may have changed, and a timer looks at it as well.
//
// Folders are watched for their entries and files for writes. Watching a folder for writes would wake the agent for
// every line of every other log in it.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/files.h"

struct inotify_event;

namespace gctail {

enum class FileChange : std::uint8_t {
  opened,
  written,
  closed_by_writer,
  closed_by_reader,
  attributes,
  entry_closed,  // A writer has closed a file in a watched folder.
  entries,
  unknown,  // Events have been lost.
};

struct FileEvent {
  FileChange change = FileChange::unknown;
  int watch = 0;
  std::string_view name;  // This is empty unless the event concerns an entry of a folder.
};

// The watches on some paths. To add one looks up its path, which may block, so a disk worker makes this value.
struct Watches {
  std::set<int> numbers;
  std::vector<int> of_live_files;  // The present JVM writes to these, or has just done so.
  bool awaits_a_path = false;      // A path is missing, so the nearest folder above it is watched instead.
  std::string failed_path;
  int failure = 0;  // This is the errno of `failed_path`.

  // Returns the watch, or 0.
  int add(const Descriptor& inotify, const std::string& path);
};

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
    virtual void on_change(const FileEvent& event) = 0;

    // Replaces the listener's watches. Returns true if one is new. The caller should then look and watch again: a
    // change may have come before this call, and another listener may have removed a shared watch meanwhile.
    bool watch(Watches watches) { return watcher_.replace(*this, std::move(watches)); }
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
  int descriptor() const { return inotify_->number(); }
  // A disk worker needs this for Watches::add(), and may outlive the watcher.
  const std::shared_ptr<const Descriptor>& inotify() const { return inotify_; }
  void dispatch();

 private:
  bool replace(Listener& listener, Watches watches);
  void deliver(const inotify_event& event);

  std::shared_ptr<const Descriptor> inotify_;
  std::unordered_map<int, std::vector<Listener*>> listeners_;
  bool reported_failure_ = false;
  bool reported_overflow_ = false;
};

}  // namespace gctail
