#include "agent/fleet/source.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/clock.h"
#include "base/files.h"
#include "base/log.h"

namespace gctail {
namespace {

template <class Predicate>
std::unique_ptr<Jvm> take_first(Jvms& jvms, Predicate wanted) {
  const auto found = std::ranges::find_if(jvms, [&](const auto& jvm) { return wanted(*jvm); });
  if (found == jvms.end()) return nullptr;
  std::unique_ptr<Jvm> taken = std::move(*found);
  jvms.erase(found);
  return taken;
}

std::string newest_family(const tail::Pattern& pattern) {
  if (pattern.is_literal()) return pattern.literal().family_path;
  const auto newest = pattern.expand(1).matches;
  return newest.empty() ? std::string() : newest.front().family_path;
}

}  // namespace

struct Source::Scan {
  Jvms& orphans;
  Admission admission;
  std::map<std::string, std::string> safepoint_families;  // by pattern, since finding one lists its folder
};

Source::Source(Roster& roster, config::Source settings, const std::optional<SourceRecord>& known)
    : Listener(roster.watcher),
      roster_(roster),
      settings_(std::move(settings)),
      record_(known.value_or(SourceRecord{.path = absolute_path(settings_.path)})),
      pattern_(path()),
      literal_(pattern_.is_literal()),
      skips_history_(!known && !settings_.from_start.value_or(roster.config.from_start)) {}

bool Source::is_named() const {
  if (has_capture(path())) return false;
  return literal_ || !settings_.name.empty() || !has_wildcard(path());
}

bool Source::adopt(Jvms& orphans) {
  bool rebucketed = false;
  while (auto jvm = take_first(orphans, [&](const Jvm& orphan) { return orphan.origin().source == path(); })) {
    rebucketed |= jvm->configure(settings_, jvm->origin(), is_named());
    jvms_.push_back(std::move(jvm));
  }
  return rebucketed;
}

void Source::release(Jvms& orphans) {
  for (auto& jvm : jvms_) {
    jvm->release_labels();
    orphans.push_back(std::move(jvm));
  }
  jvms_.clear();
}

void Source::scan(Jvms& orphans) {
  wants_scan_ = false;
  left_files_waiting_ = false;
  const bool had_reached_limit = std::exchange(reached_limit_, false);
  const std::vector<tail::Match> matches = find_matches();
  Scan scan{orphans, Admission(roster_, record_, literal_, skips_history_)};

  std::set<std::string> safepoint_logs;
  if (!settings_.safepoint_path.empty()) {
    for (const tail::Match& match : matches) safepoint_logs.insert(safepoint_family(captures_of(match), scan));
  }
  for (const tail::Match& match : matches) adopt_reader_of(match, orphans);
  std::size_t newer = matches.size();
  for (const tail::Match& match : matches) {
    const bool is_recent = --newer < roster_.config.limits.max_sources;
    if (safepoint_logs.contains(match.family_path)) continue;
    if (auto candidate = scan.admission.consider(match, is_recent)) admit(match, std::move(*candidate), scan);
  }

  // Alerting series exist before the first file does.
  if (jvms_.empty() && is_named()) add_jvm(origin_of(path(), pattern_.literal()), orphans);
  for (const auto& jvm : jvms_) {
    const tail::Start start = skips_history_ ? tail::Start::skip_history : tail::Start::from_start;
    jvm->set_safepoint_log(safepoint_family(jvm->origin().captures, scan), {start, has_backlog_});
  }
  if (reached_limit_ && !had_reached_limit) {
    log::warn("limits.max_sources is reached; further logs are not read", {{"path", path()}});
  }
  has_backlog_ &= left_files_waiting_;
  skips_history_ = false;
}

std::vector<tail::Match> Source::find_matches() {
  if (literal_) return {path() == kStandardInput ? tail::Match{.family_path = path()} : pattern_.literal()};

  // Room for as many finished runs as open ones, and for a crash loop under a small limit.
  tail::Pattern::Expansion found = pattern_.expand(2 * roster_.config.limits.max_sources + 1024);
  wants_scan_ = watch(found.watch_dirs);
  note_truncation(found);

  const bool idle = found.matches.empty() && has_backlog_;
  const std::string problem = found.problem.empty() && idle ? "no file matches " + path() + " yet" : found.problem;
  if (std::exchange(reported_problem_, problem) != problem && !problem.empty()) log::warn(problem);

  if (found.problem.empty() || found.truncated) forget_unlisted(found.matches);
  return std::move(found.matches);
}

// Such a file may come back, with its volume or under a new name, so the horizon takes over from its record.
void Source::forget_unlisted(const std::vector<tail::Match>& matches) {
  std::set<std::string_view> families;
  for (const tail::Match& match : matches) families.insert(match.family_path);
  std::erase_if(roster_.dormant, [&](const auto& entry) {
    const auto& [family, log] = entry;
    if (log.source != path() || families.contains(family)) return false;
    record_.horizon = std::max(record_.horizon, log.modified);
    return true;
  });
}

// Old files that this scan could not list must not pass for new ones when a later scan can.
void Source::note_truncation(const tail::Pattern::Expansion& found) {
  if (found.truncated && !found.matches.empty()) {
    record_.horizon = std::max(record_.horizon, found.matches.front().modified);
  }
  if (skips_history_ && !found.problem.empty()) record_.horizon = system_clock().wall();
}

// A file with labels of its own cannot: it has no series until it shows a GC line.
bool Source::may_displace(const Labels& labels) const {
  if (!has_wildcard(path()) && !has_capture(path())) return false;
  return is_named() || std::ranges::any_of(jvms_, [&](const auto& jvm) { return jvm->base_labels() == labels; });
}

void Source::admit(const tail::Match& match, Candidate candidate, Scan& scan) {
  const JvmOrigin origin = origin_of(path(), match);
  const Labels labels = labels_of(roster_.config, settings_, origin);
  if (!scan.admission.passes_probe(candidate, may_displace(labels))) return;

  roster_.watcher.dispatch();  // the close of the last run's file may still be queued
  DormantLog& log = candidate.log;
  Jvm* jvm = find_vacancy(labels, match, candidate.standing == Standing::dormant && log.identity);
  if (jvm == nullptr) jvm = add_jvm(origin, scan.orphans);
  if (jvm == nullptr) {
    // With no time on record, the next scan tries again.
    if (candidate.is_history()) roster_.dormant[log.family] = {.family = log.family, .source = path()};
    return;
  }
  if (skips_history_ && candidate.is_history()) jvm->retire_logs();
  if (jvm->logs().size() > Jvm::kMaxQueuedLogs) {
    wants_scan_ = left_files_waiting_ = true;
    return;
  }

  roster_.dormant.erase(log.family);
  jvm->append_log({log.family, std::move(log.position), std::move(log.streams)}, {candidate.start(), has_backlog_},
                  log.identity);
  // The second log's position is not kept while the first lies dormant.
  if (candidate.is_history() || log.identity) {
    jvm->set_safepoint_log(safepoint_family(origin.captures, scan), {tail::Start::skip_history, has_backlog_});
  }
  gctail::log::debug("following a log", {{"jvm", jvm->labels().at("jvm")}, {"path", match.family_path}});
}

void Source::adopt_reader_of(const tail::Match& match, Jvms& orphans) {
  auto jvm = take_first(orphans, [&](const Jvm& orphan) {
    return !orphan.logs().empty() && orphan.logs().back()->family() == match.family_path;
  });
  if (!jvm) return;
  jvm->configure(settings_, origin_of(path(), match), is_named());
  jvms_.push_back(std::move(jvm));
}

// A JVM with these labels whose last run ended before the matched file began.
Jvm* Source::find_vacancy(const Labels& labels, const tail::Match& match, bool was_dormant) const {
  const Nanos born = birth_of(match);
  for (const auto& jvm : jvms_) {
    if (jvm->base_labels() != labels) continue;
    if (jvm->logs().empty()) return jvm.get();
    const FollowedLog& last = *jvm->logs().back();
    if (!last.is_present()) return jvm.get();
    // A dormant file that grows again was taken for finished by mistake.
    if (!was_dormant && !last.has_living_writer() && last.status().modified <= born) return jvm.get();
  }
  return nullptr;
}

Jvm* Source::add_jvm(JvmOrigin origin, Jvms& orphans) {
  if (roster_.labels_in_use.size() >= roster_.config.limits.max_sources) {
    reached_limit_ = true;
    return nullptr;
  }
  // A series that only changed its path goes on counting.
  const Labels labels = labels_of(roster_.config, settings_, origin);
  auto jvm = take_first(orphans, [&](const Jvm& orphan) { return orphan.labels() == labels; });
  if (!jvm) jvm = std::make_unique<Jvm>(roster_, origin);
  jvm->retire_logs();
  jvm->configure(settings_, std::move(origin), is_named());
  if (jvm->origin().slot > 1) {
    log::info("another JVM has this name, so this one is numbered",
              {{"jvm", jvm->labels().at("jvm")}, {"path", path()}});
  }
  return jvms_.emplace_back(std::move(jvm)).get();
}

std::string Source::safepoint_family(const std::vector<Capture>& captures, Scan& scan) const {
  if (settings_.safepoint_path.empty()) return {};
  const std::string pattern = pattern_with_captures(settings_.safepoint_path, captures);
  const auto [entry, is_new] = scan.safepoint_families.try_emplace(pattern);
  if (is_new) entry->second = newest_family(tail::Pattern(absolute_path(pattern)));
  return entry->second;
}

void Source::expire(Nanos now) {
  // After a rolling restart the running JVM is `app-2`, and `app` must not stay down beside it.
  const bool one_runs = !literal_ && std::ranges::any_of(jvms_, &Jvm::is_present);
  std::erase_if(jvms_, [&](const std::unique_ptr<Jvm>& jvm) {
    if (!jvm->has_expired(now, one_runs && !jvm->is_present())) return false;
    if (jvm->has_series()) {
      log::info("the log is gone or idle; dropping its series", {{"jvm", jvm->labels().at("jvm")}});
    }
    jvm->retire_logs();
    return true;
  });
}

}  // namespace gctail
