// Between scans, watches the few files that no stream is reading but that a JVM may write next. While OpenJ9 writes
// gc.log.002, for example, it watches gc.log.003, which will be rewritten without any change to the directory.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tail/find/family.h"
#include "tail/follow/follower.h"
#include "tail/follow/log_file.h"

namespace gctail::tail {

class NextFileWatch {
 public:
  explicit NextFileWatch(const FollowOptions& options) : options_(options) {}

  // After this, sees_change() compares each of the `paths` with what `listed` says of it.
  void watch(const std::vector<FamilyFile>& listed, const std::vector<std::string>& paths);
  bool was_listed(FileId id) const;
  bool sees_change() const;

  // Two files are held open, so that they can be read even if they lose their names. One has just been finished, and
  // may have been pushed aside by a second JVM. The other is new and still empty.
  void hold_finished(std::shared_ptr<LogFile> file) { just_finished_ = {std::move(file), options_.clock->steady()}; }
  void hold_empty(std::shared_ptr<LogFile> file);
  void release(FileId id);
  // Closes the finished file after `linger`, and a deleted empty one after `idle_limit`.
  void expire();

  const LogFile* empty_file() const { return empty_.file.get(); }
  std::shared_ptr<LogFile> find(FileId id) const;
  std::vector<std::shared_ptr<LogFile>> files() const;

 private:
  struct WatchedPath {
    std::string path;
    std::optional<FileInfo> info;
  };
  struct HeldFile {
    bool is(FileId id) const { return file && file->id() == id; }
    bool has_changed() const { return file && file->stat() != file->info(); }

    std::shared_ptr<LogFile> file;
    Nanos since = 0;
  };

  const FollowOptions& options_;
  std::vector<FileId> listed_ids_;
  std::vector<WatchedPath> paths_;
  HeldFile just_finished_;
  HeldFile empty_;
};

}  // namespace gctail::tail
