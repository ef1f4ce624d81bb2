#include "agent/fleet/fleet.h"

#include <algorithm>
#include <span>
#include <utility>

#include "agent/checkpoint/format.h"
#include "agent/settings.h"
#include "base/clock.h"
#include "base/log.h"

namespace gctail {
namespace {

// Listing a folder for each of 1,000 JVMs that share it would cost a million entries, so they take turns.
constexpr std::size_t kThoroughChecksPerTick = 32;
// After a scan, the next waits this many times as long as it took.
constexpr Nanos kScanRest = 20;

// An unquoted gc.log* names each archive, and each would be read again as a JVM of its own.
std::vector<config::Source> distinct_sources(const std::vector<config::Source>& sources) {
  std::vector<std::string> families;
  families.reserve(sources.size());
  for (const config::Source& source : sources) {
    families.push_back(is_literal(source.path) ? absolute_path(source.path) : "");
  }
  std::vector<config::Source> distinct;
  for (std::size_t i = sources.size(); i-- > 0;) {
    const std::string path = std::exchange(families[i], {});
    const auto owner = std::ranges::find_if(families, [&](const auto& other) { return is_archive_of(path, other); });
    if (owner == families.end()) {
      families[i] = path;
      distinct.push_back(sources[i]);
    } else {
      log::warn("this file is already read as part of another log", {{"path", path}, {"log", *owner}});
    }
  }
  std::ranges::reverse(distinct);
  return distinct;
}

}  // namespace

Fleet::Fleet(config::Config config, FleetRecord restored) : roster_(std::move(config)) {
  for (DormantLog& log : restored.dormant) roster_.dormant[log.family] = log;
  Jvms orphans;
  for (JvmRecord& record : restored.jvms) orphans.push_back(std::make_unique<Jvm>(roster_, std::move(record)));
  arrange(restored.sources, std::move(orphans));
}

void Fleet::reconfigure(config::Config config) {
  std::vector<SourceRecord> known;
  Jvms orphans;
  for (const auto& source : sources_) {
    known.push_back(source->record());
    source->release(orphans);
  }
  sources_.clear();
  roster_.config = std::move(config);
  arrange(known, std::move(orphans));
}

void Fleet::arrange(const std::vector<SourceRecord>& known, Jvms orphans) {
  for (const config::Source& settings : distinct_sources(roster_.config.sources)) {
    const auto record = std::ranges::find(known, absolute_path(settings.path), &SourceRecord::path);
    sources_.push_back(
        std::make_unique<Source>(roster_, settings, record == known.end() ? std::nullopt : std::optional(*record)));
  }

  // A source that is named goes before a glob that also matches its file, even where the glob had it first.
  const auto globs = std::ranges::stable_partition(sources_, &Source::is_named).begin();
  bool rebucketed = false;
  for (const auto group : {std::span(sources_.begin(), globs), std::span(globs, sources_.end())}) {
    for (const auto& source : group) rebucketed |= source->adopt(orphans);
    for (const auto& source : group) source->scan(orphans);
  }
  if (rebucketed) {
    log::warn("the buckets have changed; earlier pauses keep their count and sum, in the nearest bucket above");
  }
  std::erase_if(roster_.dormant, [&](const auto& entry) {
    return std::ranges::none_of(sources_, [&](const auto& source) { return source->path() == entry.second.source; });
  });

  standard_input_ = nullptr;
  for_each_jvm([&](Jvm& jvm) {
    if (jvm.origin().source == kStandardInput) standard_input_ = &jvm;
  });
  roster_.has_unsaved_changes = true;
}

void Fleet::scan(bool only_if_wanted) {
  const Nanos start = system_clock().steady();
  const bool has_room = roster_.runnable.empty() && std::ranges::any_of(sources_, &Source::left_files_waiting);
  if (start < next_scan_ && !has_room) return;
  Jvms none;
  bool scanned = false;
  for (const auto& source : sources_) {
    if (!source->wants_scan() && (only_if_wanted || source->is_settled())) continue;
    source->scan(none);
    scanned = true;
  }
  const Nanos end = system_clock().steady();
  if (scanned) next_scan_ = end + std::min((end - start) * kScanRest, 5 * kSecond);
}

void Fleet::on_inotify() { roster_.watcher.dispatch(); }

void Fleet::on_timer() {
  const Nanos now = system_clock().steady();
  std::size_t index = 0;
  const std::size_t count = std::max<std::size_t>(roster_.labels_in_use.size(), 1);
  const std::size_t first = next_thorough_check_ % count;
  for_each_jvm([&](Jvm& jvm) { jvm.check(now, (index++ + count - first) % count < kThoroughChecksPerTick); });
  next_thorough_check_ = first + kThoroughChecksPerTick;
  for (const auto& source : sources_) source->expire(now);
  scan_is_due_ = true;
}

void Fleet::look_everywhere() {
  for_each_jvm([now = system_clock().steady()](Jvm& jvm) { jvm.check(now, true); });
  next_scan_ = 0;
  scan_is_due_ = true;
}

void Fleet::on_standard_input() {
  if (standard_input_ != nullptr) standard_input_->wake();
}

bool Fleet::reads_standard_input() const { return standard_input_ != nullptr && standard_input_->view(0).source.up; }

bool Fleet::work(Nanos slice) {
  const Nanos start = system_clock().steady();
  for (Nanos now = start; !roster_.runnable.empty() && now - start <= slice; now = system_clock().steady()) {
    Jvm* jvm = roster_.runnable.front();
    roster_.runnable.pop_front();
    jvm->take_turn(now);
  }
  // After reading, so that a scan judges a new file against the last write to the old one.
  scan(!std::exchange(scan_is_due_, false));
  return !roster_.runnable.empty();
}

void Fleet::flush() {
  for_each_jvm([now = system_clock().steady()](Jvm& jvm) { jvm.flush(now); });
}

bool Fleet::is_ready() {
  if (ready_) return true;
  ready_ = std::ranges::none_of(sources_, &Source::has_backlog);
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
  AgentState state{.sources = std::ssize(roster_.labels_in_use),
                   .source_limit_reached = std::ranges::any_of(sources_, &Source::reached_limit),
                   .series_limit_reached = reached_series_limit_,
                   .polling = inotify_descriptor() < 0};
  for_each_jvm([&](const Jvm& jvm) { state.polling |= jvm.is_polled(); });
  return state;
}

std::string Fleet::checkpoint() const {
  checkpoint::Encoder encoder;
  for (const auto& source : sources_) encoder.add(source->record());
  for_each_jvm([&](const Jvm& jvm) { encoder.add(jvm.save()); });
  for (const auto& [family, log] : roster_.dormant) encoder.add(log);
  return std::move(encoder).finish();
}

}  // namespace gctail
