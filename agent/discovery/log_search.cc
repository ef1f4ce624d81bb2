#include "agent/discovery/log_search.h"

#include <algorithm>
#include <tuple>

#include "agent/discovery/run_start.h"
#include "tail/find/family_name.h"

namespace gctail {

void LogSearch::run(const process::Process& process, const process::JvmIdentity& jvm, const PresentRun& run) {
  const WallTime now = options_.clock->wall();
  OpenLogs open = find_open_logs(process, jvm);
  problem = std::move(open.problem);
  is_refused = open.is_refused;
  drop_gc_log_if_closed(open.logs);
  std::erase_if(candidates_, [&](const auto& entry) {
    return std::ranges::count(open.logs, entry.first, &ProcessLog::family) == 0;
  });
  for (ProcessLog& log : open.logs) sample(log, run);
  if (!has_missed_gc_log_) choose_gc_log(open.logs);
  choose_safepoint_log(open.logs);
  last_search_ = now;
}

// One search may fall in the middle of a rotation. After one by logrotate, the JVM may write on in an archive.
void LogSearch::drop_gc_log_if_closed(const std::vector<ProcessLog>& logs) {
  const auto is_of_gc_log = [&](const ProcessLog& log) {
    return log.folder->record.is_same_as(gc_log->folder->record) &&
           (log.name == gc_log->name || tail::FamilyName(gc_log->name).place_of(log.name));
  };
  const bool had_missed_it = std::exchange(has_missed_gc_log_, gc_log && std::ranges::none_of(logs, is_of_gc_log));
  if (!had_missed_it || !has_missed_gc_log_) return;
  gc_log = safepoint_log = std::nullopt;
  is_proven_ = has_missed_gc_log_ = false;
}

// Sets `log.start` too.
void LogSearch::sample(ProcessLog& log, const PresentRun& run) {
  auto& [sample, start] = candidates_[log.family];
  const tail::FollowOptions options = log.confined(options_);
  sample.take(log, options, run);
  if (sample.evidence() == LogEvidence::none && !sample.content().has_safepoints) return start.reset();

  if (is_proven_ && !has_missed_gc_log_ && sample.content().has_collections) {
    start = {.boundary_pending = true};  // Its pauses so far have been counted from the present GC log.
  } else if (!start && sample.end_of_other_lines()) {
    start = sample.end_of_other_lines();
  } else if (!start && (last_search_ || hints_.counts_from_start)) {
    const PresentRun* rules = log.is_standard_output ? &run : nullptr;
    start = start_of_run(log.held_path(), last_search_.value_or(run.start_time), options, rules);
  } else if (!start) {
    start = {.boundary_pending = true};
  }
  log.start = *start;
}

void LogSearch::choose_gc_log(const std::vector<ProcessLog>& logs) {
  const auto rank = [this](const ProcessLog& log) {
    const LogSample& sample = sample_of(log);
    const bool is_present = gc_log && gc_log->family == log.family;
    return std::tuple(log.is_same_as(hints_.known_folder, hints_.known_family), sample.evidence(), is_present,
                      sample.content().has_detail, !log.is_standard_output);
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
