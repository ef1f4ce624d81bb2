#include "agent/discovery/log_sample.h"

#include <algorithm>

#include "agent/disk/disk_workers.h"
#include "parsers/log_parser.h"
#include "tail/find/family.h"

namespace gctail {
namespace {

constexpr std::ptrdiff_t kNewestFiles = 2;
constexpr std::int64_t kSampleBytes = kMiB;
constexpr std::size_t kBytesPerTurn = 64 * kKiB;
constexpr int kMaxSampleTurns = 64;
// The counters run ahead of the log. With the fewest flags, ZGC has three pauses before it logs their cycle.
constexpr std::int64_t kMostUnloggedCollections = 4;

class ContentSpotter final : public tail::FollowSink, public SinkFor<ContentSpotter> {
 public:
  // If `run` is set, the lines that it rules out do not count, and nor do any before them.
  ContentSpotter(const PresentRun* run, bool skips_head) : run_(run), skips_head_(skips_head) {}

  void on_origin(const tail::Origin& /*origin*/) override {}
  void on_line(std::string_view line) override { parser_.parse(line, *this); }
  void on_dropped_line(std::string_view /*head*/) override {}
  void on_stream_end(std::size_t /*stream*/) override {}
  void on_seam(bool bytes_lost) override {
    if (!bytes_lost || !skips_head_) return;
    parser_ = {};
    content_ = {};
  }

  void handle(const auto& event) {
    note(event);
    if (run_ != nullptr && run_->rules_out(event)) content_ = {};
  }

  LogContent finish() {
    parser_.flush(*this);
    content_.has_collections |= parser_.in_pause({});
    return content_;
  }

 private:
  void note(const Pause& pause) { content_.has_collections |= !pause.from_safepoint; }
  void note(const Memory& /*memory*/) { content_.has_collections = true; }
  void note(const JvmStart& /*start*/) { content_.has_collections = true; }
  void note(const Cpu& /*cpu*/) { content_.has_detail = true; }
  void note(const Workers& /*workers*/) { content_.has_detail = true; }
  void note(const JvmInfo& info) {
    content_.has_detail |= !info.version.empty();
    content_.collector = info.collector.value_or(content_.collector);
  }
  void note(const Safepoint& /*safepoint*/) { content_.has_safepoints = true; }
  void note(const auto& /*event*/) {}

  const PresentRun* run_;
  bool skips_head_;
  LogParser parser_;
  LogContent content_;
};

}  // namespace

void LogSample::take(ProcessLog& log, const tail::FollowOptions& options, const PresentRun& run) {
  const Optional<std::int64_t> collections = evidence_ == LogEvidence::presumed || !end_ ? run.count_collections() : 0;
  const tail::Listing listing = tail::Family(log.held_path(), *options.clock, {}, options.may_read).list();
  log.files = tail::ids_of(listing.members);
  log.files.erase(log.files.begin(), log.files.end() - std::min(std::ssize(log.files), kNewestFiles));
  if (evidence_ == LogEvidence::proven || listing.members.empty()) return;

  const bool is_first = !end_;
  const FileInfo& newest = listing.members.back().info;
  if (is_first) first_collections_ = collections;
  if (std::exchange(size_, newest.size) != newest.size) {
    const LogContent added = read(log, options, run);
    const bool may_be_old = is_first && log.is_standard_output && run.is_younger_than(newest);
    if (added.has_collections) {
      content_ = added;
      evidence_ = may_be_old ? LogEvidence::presumed : LogEvidence::proven;
      return;
    }
    content_.has_safepoints |= added.has_safepoints;
    const bool is_waiting = (size_ == 0 || content_.has_safepoints) && is_named_like_gc_log(log.name);
    if (is_first && is_waiting) evidence_ = LogEvidence::presumed;
    if (!is_waiting && !content_.has_collections) evidence_ = LogEvidence::none;
  }
  if (evidence_ == LogEvidence::presumed && collections > first_collections_.value_or(0) + kMostUnloggedCollections) {
    evidence_ = LogEvidence::none;
    content_ = {};
  }
  if (!content_.has_collections && !content_.has_safepoints) end_of_other_lines_ = end_;
}

LogContent LogSample::read(const ProcessLog& log, tail::FollowOptions options, const PresentRun& run) {
  options.history_bytes = kSampleBytes;
  std::optional<tail::Follower> follower;
  if (end_) follower.emplace(log.held_path(), *end_, options);
  const bool skips = !follower || follower->status().lag_bytes > kSampleBytes;
  if (skips) follower.emplace(log.held_path(), tail::Start::skip_history, options);

  ContentSpotter spotter(!end_ && log.is_standard_output ? &run : nullptr, end_ && skips);
  for (int turn = 0; turn < kMaxSampleTurns && follower->poll(kBytesPerTurn, spotter); ++turn) {
    DiskWorkers::note_progress();
  }
  end_ = follower->save();
  return spotter.finish();
}

}  // namespace gctail
