// Between scans, keeps an eye on the few files that are not being read but may be written to next.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tail/find/family.h"
#include "tail/follow/log_file.h"
#include "tail/follow/stream.h"

namespace gctail::tail {

class Lookout {
 public:
  // From now on, a change is a difference between `paths` and what `members` says of them.
  void watch(const std::vector<Member>& members, const std::vector<std::string>& paths);
  // Was this file in the last listing?
  bool is_named(FileId id) const;
  bool sees_change() const;

  // Two files are held open, so that they can be read even if they lose their names: the one that has just been
  // finished, which a second JVM may have pushed aside, and a new one that is still empty.
  void hold_finished(std::shared_ptr<LogFile> file) { finished_ = {std::move(file), SteadyClock::now()}; }
  void hold_empty(std::shared_ptr<LogFile> file);
  void release(FileId id);
  void expire(SteadyClock::duration linger, SteadyClock::duration idle_limit);

  const LogFile* empty_file() const { return empty_.file.get(); }
  std::shared_ptr<LogFile> find(FileId id) const;
  std::vector<std::shared_ptr<LogFile>> files() const;

 private:
  struct Probe {
    std::string path;
    std::optional<FileInfo> info;
  };
  struct Held {
    std::shared_ptr<LogFile> file;
    SteadyClock::time_point since;
  };

  std::vector<FileId> named_;
  std::vector<Probe> probes_;
  Held finished_;
  Held empty_;
};

}  // namespace gctail::tail
