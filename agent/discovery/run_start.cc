#include "agent/discovery/run_start.h"

#include <algorithm>
#include <array>

#include "agent/disk/disk_workers.h"
#include "parsers/log_parser.h"
#include "tail/find/family.h"
#include "tail/follow/identity.h"

namespace gctail {
namespace {

// The times of a process's start and of a file's last write are both coarse.
constexpr Nanos kClockSlack = 50 * kMillisecond;
constexpr std::int64_t kMaxSearchedBytes = 8 * kMiB;

// The spotter is fed one line at a time, so that the offset of a start is known.
class StartSpotter final : public tail::LineSink, public SinkFor<StartSpotter> {
 public:
  explicit StartSpotter(const PresentRun* run) : run_(run) {}

  void on_line(std::string_view line) override { parser_.parse(line, *this); }
  void on_dropped_line(std::string_view /*head*/) override {}
  void handle(const auto& event) {
    note(event);
    if (run_ == nullptr || !run_->rules_out(event)) return;
    boundary_ = Boundary::after_line;
    collections_ = 0;
  }

  // Returns true if the lines since the last start are too many to be the present run's, or nothing shows whose they
  // are.
  bool has_doubtful_lines(const FileInfo& file) const {
    if (run_ == nullptr || collections_ == 0) return false;
    const Optional<std::int64_t> counted = run_->count_collections();
    return counted ? collections_ > *counted : !has_stamps_ && run_->started_after(file);
  }

  // Returns the offset in `file` at which the last run starts.
  Optional<std::int64_t> last_start_in(tail::LogFile& file, std::size_t max_line_bytes) {
    tail::Framer framer(max_line_bytes);
    std::array<char, tail::kReadBytes> buffer;
    Optional<std::int64_t> start;
    const std::int64_t end = file.size();
    std::int64_t offset = std::max<std::int64_t>(end - kMaxSearchedBytes, 0);
    for (std::int64_t line_start = offset; offset < end; DiskWorkers::note_progress()) {
      std::string_view bytes = file.read(offset, buffer);
      if (bytes.empty()) break;
      while (!bytes.empty()) {
        const std::string_view piece = bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
        framer.feed(piece, *this);
        bytes.remove_prefix(piece.size());
        offset += std::ssize(piece);
        if (const auto boundary = std::exchange(boundary_, std::nullopt)) {
          start = boundary == Boundary::before_line ? line_start : offset;
        }
        if (piece.back() == '\n') line_start = offset;
      }
    }
    return start;
  }

 private:
  enum class Boundary : std::uint8_t { before_line, after_line };

  void note(const JvmStart& /*start*/) {
    boundary_ = Boundary::before_line;
    collections_ = 0;
  }
  // The JVM's counters may leave out the pauses of a concurrent cycle.
  void note(const Pause& pause) {
    if (pause.kind != PauseKind::cycle) ++collections_;
    has_stamps_ = pause.at.time || pause.at.uptime;
  }
  void note(const auto& /*event*/) {}

  const PresentRun* run_;
  LogParser parser_;
  std::optional<Boundary> boundary_;  // The line that was fed last has shown this.
  std::int64_t collections_ = 0;      // These have come since the last boundary.
  bool has_stamps_ = false;
};

}  // namespace

tail::FollowerState start_of_run(const std::string& family, WallTime since, const tail::FollowOptions& options,
                                 const PresentRun* run) {
  tail::FollowerState all_read = tail::Follower(family, tail::Start::skip_history, options).save();
  std::vector<tail::FileMark> ends = all_read.finished_files;
  for (const tail::StreamState& stream : all_read.streams) ends.push_back(stream.file);

  tail::FollowerState position;
  tail::PackedTexts packed_texts;
  StartSpotter spotter(run);
  std::vector<tail::FileMark> ends_so_far;
  try {
    for (const tail::FamilyFile& listed : tail::Family(family, *options.clock, {}, options.may_read).list().members) {
      const auto end = std::ranges::find(ends, listed.info.id, tail::id_of);
      if (end == ends.end()) continue;
      const auto file = tail::LogFile::open(listed, packed_texts);
      if (!file || file->is_packed() || listed.info.modified < since - kClockSlack) {
        position.finished_files.push_back(*end);
      } else if (const auto start = spotter.last_start_in(*file, options.max_line_bytes)) {
        position.finished_files = ends_so_far;
        if (*start > 0) position.finished_files.push_back(tail::mark_range(*file, 0, *start));
      }
      if (spotter.has_doubtful_lines(listed.info)) return all_read;
      ends_so_far.push_back(*end);
    }
  } catch (const tail::ReadError&) {
    return all_read;  // It is better to miss the first pauses than to count those of an earlier run.
  }
  return position;
}

}  // namespace gctail
