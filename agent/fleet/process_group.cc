#include "agent/fleet/process_group.h"

#include <algorithm>
#include <utility>

#include "agent/discovery/naming.h"
#include "base/log.h"

namespace gctail {
namespace {

// The default timer ticks each second, so this is every other tick.
constexpr Nanos kCheckInterval = 1500 * kMillisecond;
// A path that names a new log has opened it by this time.
constexpr Nanos kHeadStartOfPaths = 500 * kMillisecond;
// These are for its folder in /proc, its exit signal, its counters, three files of its cgroup and the folder of its
// log.
constexpr std::size_t kDescriptorsOfAProcess = 7;

JvmOrigin origin_of(const process::JvmIdentity& jvm) {
  JvmOrigin origin{.source = std::string(kProcessSource), .default_name = jvm.name};
  origin.captures = {
      {"container", jvm.place.container}, {"namespace", jvm.place.pod_namespace}, {"pod", jvm.place.pod}};
  std::erase_if(origin.captures, [](const Capture& label) { return label.value.empty(); });
  return origin;
}

void for_each_jvm_in(FleetRegistry& registry, const auto& action) {
  for (const JvmOwner* owner : registry.owners()) {
    for (const auto& jvm : owner->jvms()) action(*jvm);
  }
}

}  // namespace

ProcessGroup::Tracked::Tracked(FleetRegistry& fleet, std::shared_ptr<JvmLook> first_look, std::int64_t its_user)
    : registry(fleet), look(std::move(first_look)), key(look->key()), user(its_user) {
  registry.other_descriptors() += kDescriptorsOfAProcess;
}

// Even closing a file may block, so a worker lets go of the look.
ProcessGroup::Tracked::~Tracked() {
  if (jvm != nullptr) jvm->process()->detach();
  registry.other_descriptors() -= kDescriptorsOfAProcess;
  registry.disks().submit(lane(), [last = std::move(look)] { return 0; });
}

ProcessGroup::ProcessGroup(FleetRegistry& registry, process::ExitWatch& exits, const std::vector<SourceRecord>& known)
    : JvmOwner(registry),
      registry_(registry),
      exits_(exits),
      record_(registry.shared_part(),
              {std::string(kProcessSource), registry.config().from_start ? 0 : registry.clock().wall()}),
      finder_(registry.disks(), [this](const auto& found) { take_scan(found); }) {
  const auto earlier = std::ranges::find(known, kProcessSource, &SourceRecord::path);
  if (earlier != known.end()) record_.edit() = *earlier;
}

ProcessGroup::~ProcessGroup() { tracked_.clear(); }

bool ProcessGroup::adopt(Orphans& orphans) {
  while (auto jvm = orphans.take_found_by(std::string(kProcessSource))) jvms_.push_back(std::move(jvm));
  bool rebucketed = false;
  for (const auto& jvm : jvms_) jvm->release_labels();
  for (const auto& jvm : jvms_) rebucketed |= jvm->configure({}, jvm->origin(), SourceScope::process);
  return rebucketed;
}

void ProcessGroup::begin_admitting() {
  if (!std::exchange(admits_, true)) check(registry_.clock().steady(), true);
}

void ProcessGroup::check(Nanos now, bool at_once) {
  if (!admits_ || (now < next_check_ && !at_once && is_settled_)) return;
  next_check_ = now + kCheckInterval;
  finder_.start_scan(now);
  for (const auto& [pid, tracked] : tracked_) start_look(*tracked);
  settle_restored_jvms();
  for (std::size_t i = jvms_.size(); i-- > 0;) {
    if (!jvms_[i]->has_expired(now, false)) continue;
    log::info("the JVM ended long ago; dropping its series", {{"jvm", jvms_[i]->name()}});
    dismiss(*jvms_[i]);
  }
}

void ProcessGroup::watch_pauses(Nanos now) {
  for (const auto& [pid, tracked] : tracked_) {
    const Jvm* jvm = tracked->jvm;
    if (jvm == nullptr || jvm->logs().empty()) continue;
    const auto since = jvm->paused_since();
    const bool is_fresh = since && now - *since < kLongestCloseWatch;
    const bool is_unjudged = !jvm->totals().slow_pauses.unjudged().empty();
    if (is_unjudged || (is_fresh && now - *since >= jvm->totals().slow_pauses.threshold / 2)) start_look(*tracked);
    registry_.has_pause_to_watch |= is_fresh || is_unjudged;
  }
}

void ProcessGroup::dismiss(Jvm& jvm) {
  reopenings_.erase(&jvm);
  std::erase_if(jvms_, [&](const auto& other) { return other.get() == &jvm; });
}

void ProcessGroup::take_scan(const std::vector<process::ScannedJvm>& found) {
  // A look must also see into the files that another log is reading, so it does not ask who else has them.
  const tail::FollowOptions options{.clock = &registry_.clock(),
                                    .max_line_bytes = registry_.config().limits.max_line_bytes};
  const std::vector<process::ProcessKey> earlier = std::exchange(running_, {});
  bool reached_limit = false;
  for (const process::ScannedJvm& jvm : found) {
    const auto holder = tracked_.find(jvm.key.pid);
    // The last process with this id has yet to be seen to end. The next scan must still find this one new.
    if (holder != tracked_.end() && holder->second->key != jvm.key) continue;
    running_.push_back(jvm.key);
    if (!jvm.files || holder != tracked_.end()) continue;
    if (!has_room_for(jvm.user)) {
      reached_limit = true;
      continue;
    }
    // What a JVM has logged while it waited for a place is history.
    const bool is_new = has_scanned_ ? std::ranges::count(earlier, jvm.key) == 0 : jvm.start_time >= record_->horizon;
    auto look = std::make_shared<JvmLook>(jvm, options, hints_for(jvm.key, is_new));
    start_look(*(tracked_[jvm.key.pid] = std::make_unique<Tracked>(registry_, std::move(look), jvm.user)));
  }
  if (!std::exchange(reached_limit_, reached_limit) && reached_limit) {
    log::warn("one user's JVMs have their share of limits.max_sources or of the open files; further ones are left out");
  }
  has_scanned_ = true;
  if (!is_settled_) return settle_restored_jvms();
  // A JVM from the checkpoint may have been seen and not followed, for want of rights or of a place.
  for (const auto& jvm : jvms_) {
    const JvmProcess& process = *jvm->process();
    if (!process.is_running() && !process.has_ended() && !jvm->awaits_process() && !may_run(process.record().key)) {
      jvm->note_process_end(ExitReason::unknown);
    }
  }
}

SearchHints ProcessGroup::hints_for(const process::ProcessKey& key, bool is_new) const {
  const auto known = std::ranges::find(jvms_, key, [](const auto& jvm) { return jvm->process()->record().key; });
  if (known == jvms_.end()) return {.counts_from_start = is_new};
  const JvmProcess& process = *(*known)->process();
  // If it had no proven log when the agent stopped, the lines of any new one are yet to be counted.
  SearchHints hints{.counts_from_start = !process.record().has_proven_log,
                    .was_proven = process.record().has_proven_log};
  if (process.closed_log) {
    hints.known_folder = process.closed_log->folder;
    hints.known_family = process.closed_log->family;
  }
  return hints;
}

// A user gets another place only while holding fewer places than are free. So one user can take at most half of them,
// and a second user half of what is left.
bool ProcessGroup::has_room_for(std::int64_t user) {
  const auto held = std::ranges::count(tracked_, user, [](const auto& entry) { return entry.second->user; });
  const std::size_t places =
      std::min(registry_.config().limits.max_sources, registry_.max_open_logs() / (kDescriptorsOfAProcess + 1));
  return tracked_.size() + held < places;
}

void ProcessGroup::start_look(Tracked& tracked) {
  if (tracked.call.is_running()) return;
  tracked.look->is_in_pause = tracked.jvm != nullptr && !tracked.jvm->logs().empty() && tracked.jvm->paused_since();
  const auto run = [look = tracked.look] {
    look->run();
    return 0;
  };
  tracked.call.start(tracked.lane(), run, [this, &tracked] {
    take_look(tracked);
    settle_restored_jvms();
  });
}

void ProcessGroup::take_look(Tracked& tracked) {
  JvmLook& look = *tracked.look;
  if (look.has_ended) return take_exit(tracked);
  if (!tracked.exit) {
    tracked.exit.emplace(exits_, std::move(look.exit_signal), std::move(look.oom_kills), [this, &tracked] {
      tracked.has_exited = true;
      start_look(tracked);
    });
  }
  tracked.exit->check_oom_kills();
  if (look.search->is_refused && tracked.jvm == nullptr) {
    finder_.note_refusal();
  } else if (look.identity && !look.identity->is_jdk_tool) {
    admit(tracked);
  }
  if (std::exchange(tracked.has_exited, false)) start_look(tracked);  // It has ended since this look began.
}

void ProcessGroup::take_exit(Tracked& tracked) {
  if (Jvm* jvm = tracked.jvm) {
    ExitReason sign = tracked.look->was_killed ? ExitReason::abrupt : ExitReason::unknown;
    // A JVM that has tidied up was not the one that the kernel killed.
    if (!tracked.look->has_tidied_up && tracked.exit->follows_oom_kill()) sign = ExitReason::oom_killed;
    jvm->process()->update(*tracked.look, jvm->process()->record().has_log, registry_.clock().steady());
    jvm->note_process_end(sign);
  }
  tracked_.erase(tracked.key.pid);
}

void ProcessGroup::admit(Tracked& tracked) {
  const JvmLook& look = *tracked.look;
  const ProcessLog* log = look.search->gc_log ? &*look.search->gc_log : nullptr;
  Jvm* reader = log != nullptr ? reader_of(*log, tracked) : nullptr;
  switch (claim_on(log, reader, tracked)) {
    case Claim::wait: return;
    case Claim::share: log = nullptr; break;
    case Claim::join:
      if (tracked.jvm != nullptr && owns(*tracked.jvm)) dismiss(*tracked.jvm);
      attach(tracked, *reader);
      break;
    case Claim::take_over:
      if (!reader->give_up_logs()) return;
      tracked.log_was_read = true;
      break;
    case Claim::keep: break;
  }
  if (tracked.jvm == nullptr) {
    Jvm* own = own_jvm_for(look);
    if (own == nullptr) return;
    attach(tracked, *own);
  }
  Jvm& jvm = *tracked.jvm;
  if (owns(jvm)) jvm.follow(log, look.search->safepoint_log, tracked.log_was_read);
  tracked.log_was_read = !owns(jvm) || (tracked.log_was_read && jvm.logs().empty());
  jvm.process()->update(look, log != nullptr || !owns(jvm), registry_.clock().steady());
  jvm.judge_slow_pauses(registry_.clock().steady());
}

// `reader` is the Jvm that reads the process's log already, if there is one.
ProcessGroup::Claim ProcessGroup::claim_on(const ProcessLog* log, const Jvm* reader, const Tracked& tracked) const {
  if (reader == nullptr) {
    const bool is_young = registry_.clock().wall() - tracked.look->start_time < kHeadStartOfPaths;
    return log != nullptr && is_young && !registry_.config().sources.empty() ? Claim::wait : Claim::keep;
  }
  if (reader == tracked.jvm) return Claim::keep;
  const bool is_namesake =
      reader->base_labels() == labels_of(registry_.config(), {}, origin_of(*tracked.look->identity));
  const bool fits = !owns(*reader) || (is_namesake && tracked.jvm == nullptr);
  if (!reader->has_running_process()) return fits ? Claim::join : Claim::take_over;
  // In a rolling restart, the new JVM starts while the last one still runs. That one then writes to a renamed file.
  if (!fits || log->is_standard_stream) return Claim::share;
  return reader->process()->record().key.started < tracked.key.started ? Claim::join : Claim::wait;
}

// A path's Jvm comes before one that was found as a process.
Jvm* ProcessGroup::reader_of(const ProcessLog& log, const Tracked& tracked) const {
  const std::vector<std::string> families = registry_.read_files().readers_of(log.files);
  const auto is_own_log = [&](const std::string& family) {
    return tracked.jvm != nullptr && tracked.jvm->reads(family);
  };
  // In the usual case nothing has changed, and the fleet need not be searched.
  if (tracked.jvm != nullptr && std::ranges::all_of(families, is_own_log) &&
      (!owns(*tracked.jvm) || tracked.jvm->follows(log))) {
    return tracked.jvm;
  }
  Jvm* found = nullptr;
  for_each_jvm_in(registry_, [&](Jvm& jvm) {
    const auto reads = [&](const std::string& family) { return jvm.reads(family); };
    if (owns(jvm) ? found == nullptr && jvm.follows(log) : std::ranges::any_of(families, reads)) found = &jvm;
  });
  return found;
}

Jvm* ProcessGroup::own_jvm_for(const JvmLook& look) {
  const JvmOrigin origin = origin_of(*look.identity);
  const Labels labels = labels_of(registry_.config(), {}, origin);
  Jvm* vacant = nullptr;
  for (const auto& jvm : jvms_) {
    const ProcessRecord& last = jvm->process()->record();
    if (last.key == look.key()) return jvm.get();
    if (jvm->has_running_process() || (!last.ended_at && may_run(last.key))) continue;
    if (jvm->base_labels() == labels && (vacant == nullptr || jvm->origin().slot < vacant->origin().slot))
      vacant = jvm.get();
  }
  // The log of a JVM that ended while the agent was down is read to its end first.
  if (vacant != nullptr) return vacant->is_catching_up() ? nullptr : vacant;
  if (!make_room(registry_, Vitality::live)) {
    // Otherwise a user could hold every place with JVMs that have just ended.
    const auto ended = std::ranges::find_if(jvms_, [](const auto& jvm) { return jvm->process()->has_ended(); });
    if (ended != jvms_.end()) dismiss(**ended);
  }
  reached_limit_ |= !registry_.has_room();
  if (!registry_.has_room()) return nullptr;
  Jvm& jvm = *jvms_.emplace_back(std::make_unique<Jvm>(registry_, origin));
  jvm.configure({}, origin, SourceScope::process);
  return &jvm;
}

bool ProcessGroup::may_run(const process::ProcessKey& key) const {
  return std::ranges::count(running_, key) > 0 || !finder_.sees_every_process();
}

void ProcessGroup::attach(Tracked& tracked, Jvm& jvm) {
  if (tracked.jvm != nullptr) tracked.jvm->process()->detach();
  jvm.attach(*tracked.look, [&tracked] { tracked.jvm = nullptr; });
  tracked.jvm = &jvm;
  reopenings_.erase(&jvm);
  // A start time comes out a little different each time that it is worked out.
  record_.edit().horizon = std::max(record_->horizon, tracked.look->start_time + 10 * kMillisecond);
  log::info("found a JVM", {{"jvm", jvm.name()}, {"pid", std::to_string(tracked.key.pid)}});
}

// A JVM from the checkpoint that no process has joined by now has ended while the agent was down.
void ProcessGroup::settle_restored_jvms() {
  const auto is_awaited = [](const auto& entry) { return !entry.second->exit && !entry.second->call.is_stuck(); };
  if (is_settled_ || !has_scanned_ || std::ranges::any_of(tracked_, is_awaited)) return;
  is_settled_ = true;
  for_each_jvm_in(registry_, [this](Jvm& jvm) {
    const JvmProcess* process = jvm.process();
    if (process == nullptr || process->is_running()) return;
    if (owns(jvm) && !may_run(process->record().key)) return reopen_logs(jvm);
    const bool has_ended_unseen = !process->has_ended() && !may_run(process->record().key);
    if (has_ended_unseen) jvm.note_process_end(ExitReason::unknown);
    jvm.stop_awaiting_process();
  });
}

// The log holds the JVM's last pauses, and says how it ended. It can still be reached if it was not inside a container.
void ProcessGroup::reopen_logs(Jvm& jvm) {
  const auto logs = std::make_shared<std::vector<ProcessLog>>();
  const auto reopen = [logs, closed = jvm.closed_logs()] {
    for (const LogRecord& record : closed) {
      if (auto log = reopen_log(record.family, *record.folder)) logs->push_back(std::move(*log));
    }
    return 0;
  };
  reopenings_.try_emplace(&jvm, registry_.disks()).first->second.start("reopening", reopen, [&jvm, logs] {
    for (const ProcessLog& log : *logs) jvm.resume(log);
    if (!jvm.process()->has_ended()) {
      if (jvm.process()->closed_log) jvm.report_unreachable_log();
      jvm.note_process_end(ExitReason::unknown);
    }
    jvm.stop_awaiting_process();
  });
}

}  // namespace gctail
