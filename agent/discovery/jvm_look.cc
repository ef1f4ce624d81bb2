#include "agent/discovery/jvm_look.h"

#include <algorithm>
#include <cerrno>
#include <ctime>

#include "process/exit_watch.h"

namespace gctail {
namespace {

// A broker may have 100,000 files open. With a rest of this many times its CPU time, searching costs next to nothing.
constexpr Nanos kRestPerSearch = 1000;
constexpr Nanos kLongestSearchRest = 30 * kSecond;
constexpr Nanos kYouth = 20 * kSecond;       // A young JVM may not have written to all of its logs yet.
constexpr Nanos kLongestLogDelay = kSecond;  // A collection's lines may follow its counters by this much.

Nanos cpu_time_of_this_thread() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * kSecond + time.tv_nsec;
}

}  // namespace

void JvmLook::begin() {
  exit_signal = process::open_exit_signal(key().pid);
  process_ = process::Process::open(key().pid);
  if (!process_ || process_->key() != key()) return process_.reset();
  start_time = process_->start_time();
  process::CgroupFiles cgroup = process::open_cgroup_files(*process_);
  oom_kills = std::move(cgroup.oom_kills);
  freezer_ = std::move(cgroup.freezer);
  if (jvm_.files) perf_file_ = process::open_perf_data(*process_, *jvm_.files);
  search.emplace(options_, hints_);
}

void JvmLook::run() {
  if (!search) begin();
  time = options_.clock->steady();
  const auto stat = process_ ? process_->stat() : std::nullopt;
  if (process_ && !stat && errno != ESRCH) return;  // The agent may be short of descriptors or memory for a moment.
  has_ended = !stat;
  const bool has_counters = perf_file_ && perf_file_.info().value_or(FileInfo{}).is_linked;
  was_killed = has_ended && has_counters;
  // A cleaner of /tmp may have removed the file long before.
  has_tidied_up = has_ended && !has_counters && had_counters_;
  had_counters_ = has_counters;
  is_suspended = stat && (stat->is_stopped() || process::is_frozen(freezer_));
  // The counters stay readable after the end, so the last collections are not missed.
  if (search && !search->has_proven_log()) read_counters();
  if (has_ended) return;

  // A JVM sets up its counters last. Until then they would be missing from its identity, and perhaps from its name.
  const Nanos age = options_.clock->wall() - start_time;
  if (is_patient && !identity && perf_file_ && !perf && age < 2 * kSecond) {
    search->count_from_start();  // What it logs until the next look must not pass for history.
    return;
  }
  if (!identity) identity = process::identify(*process_, jvm_.files, perf);
  if (!jvm_.files || identity->is_jdk_tool) return;
  if (is_search_due(age)) search_for_logs(age);
  if (!search->gc_log) return;

  if (!strain_meter_) strain_meter_.emplace(*process_);
  strain = strain_meter_->read(*process_, *stat);
  waits_for_disk = is_in_pause && strain_meter_->waits_for_disk(*process_);
}

void JvmLook::read_counters() {
  auto counters = process::read_perf_data(perf_file_);
  if (!counters) return;
  if (!perf || perf->collections.items != counters->collections.items) last_collection_ = time;
  perf = std::move(counters);
}

bool JvmLook::is_search_due(Nanos age) const {
  if (time < next_search_ || (is_in_pause && search->has_proven_log())) return false;
  if (age < kYouth || search->has_proven_log() || !perf) return true;
  // A log is known by its collections, so a JVM that has had none since the last search has none to find.
  return last_search_ < last_collection_ + kLongestLogDelay || time >= last_search_ + kLongestSearchRest;
}

void JvmLook::search_for_logs(Nanos age) {
  last_search_ = time;
  const Nanos cpu_time = cpu_time_of_this_thread();
  search->run(*process_, *identity, {start_time, *options_.clock, perf_file_});
  if (search->gc_log && identity->collector == Collector::unknown) identity->collector = search->logged_collector();
  const Nanos rest = std::min((cpu_time_of_this_thread() - cpu_time) * kRestPerSearch, kLongestSearchRest);
  next_search_ = time + (age < kYouth || search->has_missed_gc_log() ? kSecond
                         : search->has_proven_log()                  ? kLongestSearchRest
                                                                     : rest);
}

}  // namespace gctail
