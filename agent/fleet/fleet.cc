#include "agent/fleet/fleet.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "agent/checkpoint/format.h"
#include "agent/settings.h"
#include "base/log.h"
#include "tail/find/family.h"

namespace gctail {
namespace {

// If 1,000 JVMs that share a folder all listed it, they would read a million entries, so they take turns.
constexpr std::size_t kRescansPerTick = 32;
// No scrape is answered while the sources are arranged. What slow disks leave undone by then is finished later.
constexpr std::int64_t kTicksToArrange = DiskWorkers::kTicksUntilStuck + 12;

bool is_archive_of(const std::string& path, const std::string& family) {
  const std::size_t name_at = path.rfind('/') + 1;
  return name_at > 0 && family.rfind('/') + 1 == name_at && family.compare(0, name_at, path, 0, name_at) == 0 &&
         tail::Family(family).concerns(std::string_view(path).substr(name_at));
}

// The shell expands an unquoted gc.log* to a source for each archive, which would be read again as a JVM of its own.
void drop_archives(std::vector<std::unique_ptr<JvmGroup>>& groups) {
  for (auto group = groups.end(); group != groups.begin();) {
    if (!(*--group)->is_one_log()) continue;
    const auto owner = std::ranges::find_if(groups, [&](const auto& other) {
      return other != *group && other->is_one_log() && is_archive_of((*group)->path(), other->path());
    });
    if (owner == groups.end()) continue;
    log::warn("this file is already read as part of another log",
              {{"path", (*group)->path()}, {"log", (*owner)->path()}});
    group = groups.erase(group);
  }
}

}  // namespace

Fleet::Fleet(config::Config config, FleetRecord restored, const Clock& clock, DiskWorkers::Mode mode,
             EventQueue* events)
    : registry_(std::move(config), clock, mode) {
  registry_.events = events;
  for (const DormantLog& log : restored.dormant) registry_.put_dormant(log);
  orphans_.emplace();
  for (JvmRecord& record : restored.jvms) orphans_->push_back(std::make_unique<Jvm>(registry_, std::move(record)));
  arrange(restored.sources, {});
}

void Fleet::reconfigure(config::Config config) {
  std::vector<SourceRecord> known;
  if (!orphans_) orphans_.emplace();
  std::vector<KeptFinder> finders;
  for (const auto& group : groups_) {
    known.push_back(group->record());
    finders.push_back({group->settings(), group->release(*orphans_)});
  }
  groups_.clear();
  registry_.set_config(std::move(config));
  arrange(known, std::move(finders));
}

void Fleet::arrange(const std::vector<SourceRecord>& known, std::vector<KeptFinder> finders) {
  for (const config::Source& settings : config().sources) {
    const auto kept = std::ranges::find(finders, settings, &KeptFinder::settings);
    auto finder =
        kept != finders.end() && kept->finder ? std::move(kept->finder) : make_pattern_finder(registry_, settings);
    groups_.push_back(std::make_unique<JvmGroup>(registry_, settings, std::move(finder), known));
  }
  drop_archives(groups_);

  // A named source gets its file before a glob that also matches it, even if the glob had the file first.
  const auto globs = std::ranges::stable_partition(groups_, &JvmGroup::is_named).begin();
  const std::int64_t last_tick = disks().ticks() + kTicksToArrange;
  const auto wait_while = [&](const auto& condition) {
    while (condition() && disks().ticks() < last_tick) disks().wait();
  };
  const auto disks_are_busy = [this] { return disks().is_busy(); };
  if (!config().discovery.processes) processes_.reset();
  if (config().discovery.processes && !processes_)
    processes_ = std::make_unique<ProcessGroup>(registry_, exits_, known);
  bool rebucketed = false;
  for (const auto& group : groups_) group->start_scan();
  wait_while(disks_are_busy);
  for (const auto part : {std::span(groups_.begin(), globs), std::span(globs, groups_.end())}) {
    for (const auto& group : part) rebucketed |= group->adopt(*orphans_);
    wait_while([&] {
      for (const auto& group : part) group->go_on_scanning(*orphans_);
      return std::ranges::any_of(part, &JvmGroup::is_scanning);
    });
    wait_while(disks_are_busy);
  }
  if (processes_) rebucketed |= processes_->adopt(*orphans_);
  go_on_scanning();
  if (rebucketed) {
    log::warn("the buckets have changed; earlier pauses keep their count and sum, in the nearest bucket above");
  }
  registry_.forget_dormant_if([&](const DormantLog& log) {
    return std::ranges::none_of(groups_, [&](const auto& group) { return group->path() == log.source; });
  });

  standard_input_ = nullptr;
  for_each_jvm([&](Jvm& jvm) {
    if (jvm.origin().source == kStandardInput) standard_input_ = &jvm;
  });
}

void Fleet::go_on_scanning() {
  Orphans none;
  for (const auto& group : groups_) group->go_on_scanning(orphans_ ? *orphans_ : none);
  if (orphans_ && std::ranges::all_of(groups_, &JvmGroup::has_scanned)) orphans_.reset();
  if (processes_ && !orphans_) processes_->begin_admitting();
}

void Fleet::collect() {
  disks().collect();
  go_on_scanning();
  turns_until_collection_ = registry_.turns();
}

void Fleet::start_scans() {
  const Nanos now = steady_now();
  const bool is_due = std::exchange(scan_is_due_, false);
  const bool skips_rest = std::exchange(skips_rest_, false);
  for (const auto& group : groups_) {
    if (group->is_scanning() || (!group->wants_scan() && (!is_due || group->is_settled()))) continue;
    const bool has_room = group->left_logs_waiting() && registry_.turns() == 0 && !disks().is_busy();
    if (skips_rest || has_room || !group->is_resting(now)) group->start_scan();
  }
}

void Fleet::on_timer() {
  const Nanos now = steady_now();
  std::size_t index = 0;
  const std::size_t count = std::max<std::size_t>(size(), 1);
  const std::size_t first = next_rescan_ % count;
  for_each_jvm([&](Jvm& jvm) {
    const bool has_turn = (index++ + count - first) % count < kRescansPerTick;
    jvm.check(now, has_turn ? Rescan::if_due : Rescan::no);
  });
  next_rescan_ = first + kRescansPerTick;
  for (const auto& group : groups_) group->expire(now);
  if (processes_) processes_->check(now, false);
  scan_is_due_ = true;
}

void Fleet::watch_pauses() {
  registry_.has_pause_to_watch = false;
  if (processes_) processes_->watch_pauses(steady_now());
}

void Fleet::look_everywhere() {
  for_each_jvm([now = steady_now()](Jvm& jvm) { jvm.check(now, Rescan::now); });
  if (processes_) processes_->check(steady_now(), true);
  skips_rest_ = true;
  scan_is_due_ = true;
}

void Fleet::on_standard_input() {
  if (standard_input_ != nullptr) standard_input_->wake();
}

bool Fleet::reads_standard_input() const { return standard_input_ != nullptr && standard_input_->view(0).source.up; }

bool Fleet::work(Nanos slice) {
  const Nanos start = steady_now();
  for (Nanos now = start; now - start <= slice; now = steady_now()) {
    // Collecting only once in each round of turns holds the workers back, and so limits the lines that wait in memory.
    if (turns_until_collection_ == 0 || registry_.turns() == 0) collect();
    if (registry_.turns() == 0) break;
    --turns_until_collection_;
    registry_.next_turn().take_turn(now);
  }
  // The scans come after the reads, so that they judge a new file against the last write to the old one.
  start_scans();
  disks().start();
  return registry_.turns() > 0 || disks().has_results();
}

bool Fleet::is_idle() {
  return registry_.turns() == 0 && !disks().is_busy() && std::ranges::none_of(groups_, &JvmGroup::is_scanning);
}

void Fleet::flush() {
  for_each_jvm([now = steady_now()](Jvm& jvm) { jvm.flush(now); });
}

bool Fleet::is_ready() {
  if (ready_) return true;
  ready_ = std::ranges::none_of(groups_, &JvmGroup::has_backlog) && !(processes_ && processes_->has_backlog());
  for_each_jvm([&](const Jvm& jvm) { ready_ &= !jvm.is_catching_up(); });
  return ready_;
}

std::vector<const Jvm*> Fleet::exported_jvms(Nanos now) {
  const ExportOptions options = export_options(config(), now);
  std::vector<const Jvm*> exported;
  std::size_t series = 0;
  for_each_jvm([&](const Jvm& jvm) {
    if (!jvm.has_series()) return;
    series += count_series(jvm.view(now), options);
    if (series <= config().limits.max_series) exported.push_back(&jvm);
  });
  const bool reached = series > config().limits.max_series;
  if (!std::exchange(reached_series_limit_, reached) && reached) {
    log::warn("limits.max_series is reached; the JVMs found last are counted but not exported");
  }
  return exported;
}

AgentState Fleet::state() const {
  AgentState state{.sources = std::ssize(*this),
                   .source_limit_reached = std::ranges::any_of(groups_, &JvmGroup::reached_limit),
                   .series_limit_reached = reached_series_limit_,
                   .polling = inotify_descriptor() < 0};
  state.source_limit_reached |= processes_ && processes_->reached_limit();
  for_each_jvm([&](const Jvm& jvm) { state.polling |= jvm.is_polled(); });
  return state;
}

bool Fleet::has_unsaved_changes() const {
  bool has_changes = registry_.has_unsaved_changes();
  for_each_jvm([&](Jvm& jvm) { has_changes |= jvm.part().is_unsaved; });
  return has_changes;
}

void Fleet::save(checkpoint::Encoder& encoder) const {
  if (encoder.is_whole() || registry_.has_unsaved_changes()) {
    encoder.begin_part(0);
    for (const auto& group : groups_) encoder.add(group->record());
    if (processes_) encoder.add(processes_->record());
    for (const auto& [family, log] : registry_.dormant_logs()) encoder.add(log);
  }
  for_each_jvm([&](Jvm& jvm) {
    if (!encoder.is_whole() && !jvm.part().is_unsaved) return;
    encoder.begin_part(jvm.part().number);
    encoder.add(jvm.save());
  });
  if (encoder.is_whole()) return;
  std::vector<std::int64_t> gone;
  std::ranges::set_difference(saved_parts_, jvm_parts(), std::back_inserter(gone));
  for (const std::int64_t number : gone) encoder.begin_part(number);
}

void Fleet::mark_saved() {
  registry_.mark_saved();
  for_each_jvm([](Jvm& jvm) { jvm.part().is_unsaved = false; });
  saved_parts_ = jvm_parts();
}

std::vector<std::int64_t> Fleet::jvm_parts() const {
  std::vector<std::int64_t> numbers;
  for_each_jvm([&](Jvm& jvm) { numbers.push_back(jvm.part().number); });
  std::ranges::sort(numbers);
  return numbers;
}

}  // namespace gctail
