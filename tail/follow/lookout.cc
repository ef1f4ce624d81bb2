#include "tail/follow/lookout.h"

#include <algorithm>

namespace gctail::tail {

void Lookout::watch(const std::vector<Member>& members, const std::vector<std::string>& paths) {
  named_.clear();
  for (const Member& member : members) named_.push_back(member.info.id);
  probes_.clear();
  for (const std::string& path : paths) {
    const auto member = std::ranges::find(members, path, &Member::path);
    probes_.push_back({path, member != members.end() ? std::optional(member->info) : std::nullopt});
  }
}

bool Lookout::is_named(FileId id) const { return std::ranges::find(named_, id) != named_.end(); }

bool Lookout::sees_change() const {
  const auto has_changed = [](const Held& held) { return held.file && held.file->current_info() != held.file->info(); };
  const bool is_empty_probed = empty_.file && std::ranges::any_of(probes_, [this](const Probe& probe) {
                                 return probe.info == empty_.file->info();
                               });
  return has_changed(finished_) || (!is_empty_probed && has_changed(empty_)) ||
         std::ranges::any_of(probes_, [](const Probe& probe) {
           const auto info = info_of(probe.path);
           return (info && info->type == FileType::regular ? info : std::nullopt) != probe.info;
         });
}

void Lookout::hold_empty(std::shared_ptr<LogFile> file) {
  if (file != empty_.file) empty_ = {std::move(file), SteadyClock::now()};
}

void Lookout::release(FileId id) {
  for (Held* held : {&finished_, &empty_}) {
    if (held->file && held->file->info().id == id) held->file.reset();
  }
}

void Lookout::expire(SteadyClock::duration linger, SteadyClock::duration idle_limit) {
  for (Held* held : {&finished_, &empty_}) {
    if (held->file && held->file->is_stale()) held->file.reset();
  }
  if (finished_.file && SteadyClock::now() - finished_.since >= linger) finished_.file.reset();
  if (empty_.file && !empty_.file->info().is_linked && SteadyClock::now() - empty_.since >= idle_limit)
    empty_.file.reset();
}

std::shared_ptr<LogFile> Lookout::find(FileId id) const {
  for (const Held* held : {&finished_, &empty_}) {
    if (held->file && held->file->info().id == id) return held->file;
  }
  return nullptr;
}

std::vector<std::shared_ptr<LogFile>> Lookout::files() const {
  std::vector<std::shared_ptr<LogFile>> files;
  for (const Held* held : {&finished_, &empty_}) {
    if (held->file) files.push_back(held->file);
  }
  return files;
}

}  // namespace gctail::tail
