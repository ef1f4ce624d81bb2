// The state folder: its lock, and the checkpoint file, replaced atomically. No trouble with it stops the agent, except
// another agent's lock.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "agent/checkpoint/records.h"
#include "base/files.h"

namespace gctail::checkpoint {

class Store {
 public:
  // Throws config::Error where another agent holds the folder.
  explicit Store(std::string folder);

  // Empty where there is no checkpoint, or a damaged one, which is reported and moved aside.
  FleetRecord load();
  // Reports the first of a series of failures, and the recovery.
  bool save(std::string_view text);

  std::int64_t failures() const { return failures_; }

 private:
  void lock();
  std::string read() const;
  void write(std::string_view text);
  std::string path_of(std::string_view name) const { return folder_ + '/' + std::string(name); }

  std::string folder_;
  Descriptor locked_folder_;
  std::string last_failure_;
  std::int64_t failures_ = 0;
};

}  // namespace gctail::checkpoint
