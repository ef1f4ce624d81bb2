#include "agent/fleet/source.h"

#include <algorithm>
#include <set>
#include <utility>

#include "agent/clock.h"
#include "agent/log.h"
#include "tail/posix.h"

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

// The last write, where the filesystem keeps no birth time or the family has no file of its own name.
Nanos birth_of(const tail::Match& match) {
  const auto info = tail::info_of(match.family_path);
  return info && info->id.born != 0 ? info->id.born : match.modified;
}

}  // namespace

Source::Source(Roster& roster, config::Source settings, const std::optional<SourceRecord>& known)
    : Listener(roster.watcher),
      roster_(roster),
      settings_(std::move(settings)),
      record_(known.value_or(SourceRecord{.path = absolute_path(settings_.path)})),
      pattern_(path()),
      literal_(is_literal(path())),
      skips_history_(!known && !settings_.from_start.value_or(roster.config.from_start)) {}

// Whether the source stands for one JVM that should be there, and not for whatever turns up.
bool Source::is_named() const {
  if (path().find('{') != std::string::npos) return false;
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

  std::set<std::string> safepoint_logs;
  if (!settings_.safepoint_path.empty()) {
    for (const tail::Match& match : matches) safepoint_logs.insert(safepoint_family(origin_of(path(), match).captures));
  }
  std::size_t newer = matches.size();
  for (const tail::Match& match : matches) {
    const bool is_recent = --newer < roster_.config.limits.max_sources;
    if (!safepoint_logs.contains(match.family_path)) consider(match, is_recent, orphans);
  }

  // Alerting series exist before the first file does.
  if (jvms_.empty() && is_named()) add_jvm(origin_of(path(), pattern_.literal()), orphans);
  for (const auto& jvm : jvms_) {
    jvm->set_safepoint_log(safepoint_family(jvm->origin().captures), opening_for({}, nullptr));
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

  if (found.problem.empty() || found.truncated) {
    std::set<std::string_view> families;
    for (const tail::Match& match : found.matches) families.insert(match.family_path);
    std::erase_if(roster_.dormant,
                  [&](const auto& entry) { return entry.second.source == path() && !families.contains(entry.first); });
  }
  return std::move(found.matches);
}

// Old files that this scan could not list must not pass for new ones when a later scan can.
void Source::note_truncation(const tail::Pattern::Expansion& found) {
  if (found.truncated && !found.matches.empty()) {
    record_.horizon = std::max(record_.horizon, found.matches.front().modified);
  }
  if (skips_history_ && !found.problem.empty()) record_.horizon = wall_now();
}

void Source::consider(const tail::Match& match, bool is_recent, Jvms& orphans) {
  if (adopt_reader_of(match, orphans) || roster_.open_families.contains(match.family_path)) return;
  const auto entry = roster_.dormant.find(match.family_path);
  const DormantLog* dormant = entry == roster_.dormant.end() ? nullptr : &entry->second;
  if (dormant != nullptr && !literal_ && match.modified <= dormant->modified) return;

  const Opening opening = opening_for(match, dormant);
  const bool is_history = opening.start == tail::Start::skip_history && (dormant == nullptr || !dormant->position);
  const auto leave_unopened = [&](Nanos until_after) {
    if (is_history) roster_.dormant[match.family_path] = {match.family_path, path(), until_after};
  };
  if (is_history && !is_recent && dormant == nullptr) {
    leave_unopened(match.modified);
    return;
  }

  const JvmOrigin origin = origin_of(path(), match);
  Jvm* jvm = find_vacancy(labels_of(roster_.config, settings_, origin), match, dormant != nullptr);
  if (jvm == nullptr) jvm = add_jvm(origin, orphans);
  if (jvm == nullptr) {
    leave_unopened(0);
    return;
  }
  if (skips_history_) jvm->retire_logs();
  if (jvm->logs().size() > Jvm::kMaxQueuedLogs) {
    wants_scan_ = left_files_waiting_ = true;
    return;
  }

  DormantLog saved;
  if (dormant != nullptr) saved = std::move(roster_.dormant.extract(match.family_path).mapped());
  jvm->append_log({.family = match.family_path, .position = saved.position}, opening, saved.identity);
  log::debug("following a log", {{"jvm", jvm->labels().at("jvm")}, {"path", match.family_path}});
}

bool Source::adopt_reader_of(const tail::Match& match, Jvms& orphans) {
  auto jvm = take_first(orphans, [&](const Jvm& orphan) {
    return !orphan.logs().empty() && orphan.logs().back()->family() == match.family_path;
  });
  if (!jvm) return false;
  jvm->configure(settings_, origin_of(path(), match), is_named());
  jvms_.push_back(std::move(jvm));
  return true;
}

Opening Source::opening_for(const tail::Match& match, const DormantLog* dormant) const {
  const bool unlisted_before = record_.horizon > 0 && match.modified > 0 && birth_of(match) < record_.horizon;
  const bool is_history = dormant != nullptr ? !dormant->position : skips_history_ || unlisted_before;
  return {.start = is_history ? tail::Start::skip_history : tail::Start::from_start, .predates_agent = has_backlog_};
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
  jvm->drop_logs();
  jvm->configure(settings_, std::move(origin), is_named());
  if (jvm->origin().slot > 1) {
    log::info("another JVM has this name, so this one is numbered",
              {{"jvm", jvm->labels().at("jvm")}, {"path", path()}});
  }
  return jvms_.emplace_back(std::move(jvm)).get();
}

std::string Source::safepoint_family(const std::vector<Capture>& captures) const {
  if (settings_.safepoint_path.empty()) return {};
  const tail::Pattern pattern(absolute_path(with_captures(settings_.safepoint_path, captures)));
  if (pattern.is_literal()) return pattern.literal().family_path;
  const auto newest = pattern.expand(1).matches;
  return newest.empty() ? std::string() : newest.front().family_path;
}

void Source::expire(Nanos now) {
  std::erase_if(jvms_, [&](const std::unique_ptr<Jvm>& jvm) {
    if (!jvm->has_expired(now)) return false;
    if (jvm->has_series())
      log::info("the log is gone or idle; dropping its series", {{"jvm", jvm->labels().at("jvm")}});
    jvm->retire_logs();
    return true;
  });
}

}  // namespace gctail
