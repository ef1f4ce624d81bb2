// Locks the state folder, and reads and atomically replaces the checkpoint in it. Trouble with the folder is reported
// and does not stop the agent, unless another agent holds the lock.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "agent/checkpoint/records.h"
#include "base/files.h"

namespace gctail::checkpoint {

class Store {
 public:
  // Throws config::Error if another agent holds the folder.
  explicit Store(std::string folder);

  // Returns as much of the checkpoint as can be used. If that is not all of it, the cause is reported, and the next
  // save keeps the file under another name.
  FleetRecord load();
  // Reports the first of a series of failures, and the recovery.
  bool save(std::string_view text);

  std::int64_t failures() const { return failures_; }

 private:
  void lock();
  std::string read() const;
  void keep_as(std::string_view suffix, std::string_view message, std::string_view cause);
  void write(std::string_view text);
  std::string path_of(std::string_view name) const { return folder_ + '/' + std::string(name); }

  std::string folder_;
  Descriptor locked_folder_;
  bool missed_folder_ = false;  // load() could not open the folder, which may hold a checkpoint all the same.
  std::string kept_path_;       // The checkpoint must be moved here before it is replaced, unless this is empty.
  std::string last_failure_;
  std::int64_t failures_ = 0;
};

}  // namespace gctail::checkpoint
