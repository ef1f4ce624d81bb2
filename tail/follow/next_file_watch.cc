#include "tail/follow/next_file_watch.h"

#include <algorithm>

namespace gctail::tail {

void NextFileWatch::watch(const std::vector<FamilyFile>& listed, const std::vector<std::string>& paths) {
  listed_ids_ = ids_of(listed);
  paths_.clear();
  for (const std::string& path : paths) {
    const auto file = std::ranges::find(listed, path, &FamilyFile::path);
    paths_.push_back({path, file != listed.end() ? std::optional(file->info) : std::nullopt});
  }
}

bool NextFileWatch::was_listed(FileId id) const { return std::ranges::find(listed_ids_, id) != listed_ids_.end(); }

bool NextFileWatch::sees_change() const {
  const auto has_changed = [](const WatchedPath& watched) {
    const auto info = info_of(watched.path);
    return (info && info->type == FileType::regular ? info : std::nullopt) != watched.info;
  };
  // If the empty file is watched by its path, it needs no system call of its own.
  const bool is_empty_watched =
      empty_.file && std::ranges::count(paths_, std::optional(empty_.file->info()), &WatchedPath::info) > 0;
  return just_finished_.has_changed() || (!is_empty_watched && empty_.has_changed()) ||
         std::ranges::any_of(paths_, has_changed);
}

void NextFileWatch::hold_empty(std::shared_ptr<LogFile> file) {
  if (file != empty_.file) empty_ = {std::move(file), options_.clock->steady()};
}

void NextFileWatch::release(FileId id) {
  if (just_finished_.is(id)) just_finished_ = {};
  if (empty_.is(id)) empty_ = {};
}

void NextFileWatch::expire() {
  const auto age = [this](const HeldFile& held) { return options_.clock->steady() - held.since; };
  if (just_finished_.file && (just_finished_.file->is_stale() || age(just_finished_) >= options_.linger))
    just_finished_ = {};
  if (!empty_.file) return;
  if (empty_.file->is_stale() || (!empty_.file->info().is_linked && age(empty_) >= options_.idle_limit)) empty_ = {};
}

std::shared_ptr<LogFile> NextFileWatch::find(FileId id) const {
  if (just_finished_.is(id)) return just_finished_.file;
  return empty_.is(id) ? empty_.file : nullptr;
}

std::vector<std::shared_ptr<LogFile>> NextFileWatch::files() const {
  std::vector files{just_finished_.file, empty_.file};
  std::erase(files, nullptr);
  return files;
}

}  // namespace gctail::tail
