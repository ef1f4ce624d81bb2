#include "agent/discovery/log_sample.h"

#include <utility>

#include "agent/disk/disk_workers.h"
#include "parsers/log_parser.h"

namespace gctail {
namespace {

constexpr std::int64_t kSampleBytes = kMiB;
constexpr std::size_t kBytesPerTurn = 64 * kKiB;
constexpr int kMaxSampleTurns = 64;
// The counters run ahead of the log. With the fewest flags, ZGC has several pauses before it logs their cycle.
constexpr std::int64_t kMostUnloggedCollections = 8;

class ContentSpotter final : public tail::FollowSink, public SinkFor<ContentSpotter> {
 public:
  // If `run` is set, the lines that it rules out do not count, and nor do any before them. A Follower that skips
  // ahead first delivers the head of the file, and `skips_head` leaves that out if an earlier sample has judged it.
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

void LogSample::take(const ProcessLog& log, const std::vector<tail::FamilyFile>& files,
                     const tail::FollowOptions& options, const PresentRun& run) {
  if (evidence_ == LogEvidence::proven || files.empty()) return;
  const bool is_first = !end_;
  // The counters are read first, so that the file has had the time to show what they count.
  const auto collections = run.count_collections();
  std::int64_t bytes = 0;
  for (const tail::FamilyFile& file : files) bytes = saturating_add(bytes, file.info.size);

  if (std::exchange(bytes_, bytes) != bytes) {
    const Addition added = read(log, options, run);
    if (added.has_skipped) {
      collections_at_skip_ = collections;
      may_have_skipped_gc_lines_ = !is_first;
    }
    content_.has_safepoints |= added.content.has_safepoints;
    if (added.content.has_collections) {
      const bool may_be_old = is_first && log.is_standard_stream && run.started_after(files.back().info);
      evidence_ = may_be_old ? LogEvidence::presumed : LogEvidence::proven;
      content_ = added.content;
      return;
    }
  }
  if (!content_.has_collections) {
    const bool awaits_first_collection = is_named_like_gc_log(log.name) && (bytes == 0 || content_.has_safepoints);
    const bool is_presumed = awaits_first_collection && (is_first || evidence_ == LogEvidence::presumed);
    evidence_ = is_presumed ? LogEvidence::presumed : LogEvidence::none;
  }
  if (collections > collections_at_skip_.value_or(0) + kMostUnloggedCollections) {
    evidence_ = LogEvidence::none;
    may_have_skipped_gc_lines_ = false;
    if (content_.has_collections) content_ = {};
  }
  if (!content_.has_collections && !content_.has_safepoints && !may_have_skipped_gc_lines_) end_of_other_lines_ = end_;
}

void LogSample::take_as_proven() {
  evidence_ = LogEvidence::proven;
  content_.has_collections = true;
}

LogSample::Addition LogSample::read(const ProcessLog& log, tail::FollowOptions options, const PresentRun& run) {
  const bool is_first = !end_;
  options.history_bytes = kSampleBytes;
  std::optional<tail::Follower> follower;
  if (!is_first) follower.emplace(log.held_path(), *end_, options);
  const bool skips = is_first || follower->status().lag_bytes > kSampleBytes;
  if (skips) follower.emplace(log.held_path(), tail::Start::skip_history, options);

  ContentSpotter spotter(is_first && log.is_standard_stream ? &run : nullptr, skips && !is_first);
  for (int turn = 0; turn < kMaxSampleTurns && follower->poll(kBytesPerTurn, spotter); ++turn) {
    DiskWorkers::note_progress();
  }
  end_ = follower->save();
  return {spotter.finish(), skips};
}

}  // namespace gctail
