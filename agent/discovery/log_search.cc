#include "agent/discovery/log_search.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "agent/discovery/run_start.h"
#include "tail/find/family_name.h"

namespace gctail {
namespace {

constexpr std::ptrdiff_t kNewestFiles = 2;

}  // namespace

void LogSearch::run(const process::Process& process, const process::JvmIdentity& jvm, const PresentRun& run) {
  const WallTime now = options_.clock->wall();
  OpenLogs open = find_open_logs(process, jvm);
  if (open.has_failed) return;
  problem = std::move(open.problem);
  is_refused = open.is_refused;
  give_archives_the_gc_logs_name(open.logs);
  drop_gc_log_if_closed(open.logs);
  std::erase_if(candidates_, [&](const auto& entry) {
    return std::ranges::count(open.logs, entry.first, &ProcessLog::family) == 0;
  });
  for (ProcessLog& log : open.logs) examine(log, run);
  if (!has_missed_gc_log_) choose_gc_log(open.logs);
  choose_safepoint_log(open.logs);
  if (!is_refused) searched_at_ = now;
}

// After a rotation by logrotate, the JVM may write on in an archive. That is still the same log.
void LogSearch::give_archives_the_gc_logs_name(std::vector<ProcessLog>& logs) const {
  if (!gc_log && !hints_.known_folder) return;
  const FolderRecord& folder = gc_log ? gc_log->folder->record : *hints_.known_folder;
  const std::string& family = gc_log ? gc_log->family : hints_.known_family;
  const std::string name(file_name_of(family));
  for (ProcessLog& log : logs) {
    if (!log.folder->record.is_same_as(folder) || !tail::FamilyName(name).place_of(log.name)) continue;
    log.name = name;
    log.family = family;
  }
}

// One search may fall in the middle of a rotation, so it takes two.
void LogSearch::drop_gc_log_if_closed(const std::vector<ProcessLog>& logs) {
  const bool misses_it = gc_log && std::ranges::count(logs, gc_log->family, &ProcessLog::family) == 0;
  if (!std::exchange(has_missed_gc_log_, misses_it) || !misses_it) return;
  gc_log = safepoint_log = std::nullopt;
  is_proven_ = has_missed_gc_log_ = false;
}

void LogSearch::examine(ProcessLog& log, const PresentRun& run) {
  Candidate& candidate = candidates_[log.family];
  const tail::FollowOptions options = log.confined(options_);
  const auto files = tail::Family(log.held_path(), *options.clock, {}, options.may_read).list().members;
  log.files = tail::ids_of(files);
  log.files.erase(log.files.begin(), log.files.end() - std::min(std::ssize(log.files), kNewestFiles));
  candidate.sample.take(log, files, options, run);
  if (was_proven(log)) candidate.sample.take_as_proven();

  const LogContent& content = candidate.sample.content();
  if (candidate.sample.evidence() == LogEvidence::none && !content.has_safepoints) {
    candidate.start.reset();
  } else if (is_proven_ && !has_missed_gc_log_ && content.has_collections) {
    candidate.start = {.boundary_pending = true};  // Its pauses so far have been counted from the present GC log.
  } else if (!candidate.start) {
    candidate.start = first_line_of(log, run);
  }
  log.start = candidate.start.value_or(tail::FollowerState{});
}

tail::FollowerState LogSearch::first_line_of(const ProcessLog& log, const PresentRun& run) const {
  if (const auto& end = sample_of(log).end_of_other_lines()) return *end;
  // A file that turns up after the first search is a new log, unless it is a standard stream under a new name.
  const bool is_history = searched_at_ ? log.is_standard_stream : !hints_.counts_from_start;
  if (is_history) return {.boundary_pending = true};
  return start_of_run(log.held_path(), searched_at_.value_or(run.start_time), log.confined(options_),
                      log.is_standard_stream ? &run : nullptr);
}

void LogSearch::choose_gc_log(const std::vector<ProcessLog>& logs) {
  const auto rank = [this](const ProcessLog& log) {
    const LogSample& sample = sample_of(log);
    const bool is_present = gc_log && gc_log->family == log.family;
    return std::tuple(was_proven(log), sample.evidence(), is_present, sample.content().has_detail,
                      !log.is_standard_stream);
  };
  const ProcessLog* best = nullptr;
  std::vector<FileId> files;
  for (const ProcessLog& log : logs) {
    if (sample_of(log).evidence() == LogEvidence::none) continue;
    files.insert(files.end(), log.files.begin(), log.files.end());
    if (best == nullptr || rank(log) > rank(*best)) best = &log;
  }
  if (!is_proven_) {
    gc_log = best != nullptr ? std::optional(*best) : std::nullopt;
    is_proven_ = best != nullptr && sample_of(*best).evidence() == LogEvidence::proven;
  }
  if (best != nullptr) gc_log->files = std::move(files);
}

void LogSearch::choose_safepoint_log(const std::vector<ProcessLog>& logs) {
  const auto is_gc_log = [this](const ProcessLog& log) { return gc_log && gc_log->family == log.family; };
  // A log that begins with safepoints alone may prove to be the GC log.
  if (safepoint_log && is_gc_log(*safepoint_log)) safepoint_log.reset();
  for (const ProcessLog& log : logs) {
    const LogContent& content = sample_of(log).content();
    if (!safepoint_log && content.has_safepoints && !content.has_collections && !is_gc_log(log)) safepoint_log = log;
  }
}

Collector LogSearch::logged_collector() const {
  const auto found = gc_log ? candidates_.find(gc_log->family) : candidates_.end();
  return found == candidates_.end() ? Collector::unknown : found->second.sample.content().collector;
}

}  // namespace gctail
