// One open log: its input, its parsers, its inotify watches, and the pause that it shows to be in progress.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "agent/fleet/feeder.h"
#include "agent/fleet/writer_watch.h"

namespace gctail {

// Says how to begin a log. `start` matters only if the log has no saved position.
struct Opening {
  tail::Start start = tail::Start::from_start;
  bool predates_agent = false;               // If so, its first read is a backlog, and does not show the present.
  std::string resolved_family;               // This lacks the links among the folders, and may be empty.
  std::shared_ptr<const HeldFolder> folder;  // This is set if the log was found through a process.
};

// Says whether a check also lists the log's folder, and compares the open files with what has been read from them.
enum class Rescan : std::uint8_t { no, if_due, now };

class FollowedLog final : private Watcher::Listener {
 public:
  // `source` is the path that has found the log. `wake` asks for a call of poll().
  FollowedLog(FleetRegistry& registry, CheckpointPart& part, LogRecord record, const Opening& opening,
              const std::string& source, std::function<void()> wake);

  // Parses what has been read, and starts the next read.
  ReadState poll(const Destination& destination);
  // Releases the events that the parsers hold back in case more of them follows.
  void flush(const Destination& destination);
  // The timer calls this, in case inotify misses something.
  void check(const Destination& destination, Rescan rescan);

  void request_read() { input_->request_read(); }

  const LogInput& input() const { return *input_; }
  const std::string& family() const { return record_->family; }
  const tail::FollowStatus& status() const { return input_->status(); }
  // Returns true if there is a file that a JVM may write to. An archive counts only while it still grows.
  bool is_present() const;
  bool is_up() const { return is_present() && status().readable; }
  bool is_catching_up() const { return catching_up_; }
  bool is_polled() const { return !is_watched() || unannounced_reads_ >= kSilenceProof; }
  // Returns true if inotify has shown a write, and no close since.
  bool has_living_writer() const { return writer_.is_writing(); }
  // Returns true if a writer has been seen, and its end would be noticed.
  bool is_writer_known_to_live() const { return writer_.is_known_to_live() && !is_polled() && is_present(); }
  // Returns when the writer closed the log for good, if that was at `by` or earlier. It says so only once.
  Optional<Nanos> take_writers_end(Nanos by) { return writer_.take_end(status(), by, registry_.clock()); }
  bool has_open_pause() const { return record_->open_pause.has_value(); }
  std::optional<UnfinishedPause> open_pause() const;
  const std::optional<FolderRecord>& folder() const { return record_->folder; }
  Optional<Nanos> paused_since() const { return record_->open_pause ? record_->open_pause->since : std::nullopt; }
  LogRecord save() const { return {family(), input_->save(), record_->streams, record_->open_pause, folder()}; }

 private:
  // The timer can get to new lines before inotify does. This many times in a row means that inotify is silent here.
  static constexpr int kSilenceProof = 3;

  bool concerns(std::string_view name) const override { return input_->concerns(name); }
  void on_change(const FileEvent& event) override;

  Freshness freshness() const { return catching_up_ ? Freshness::backlog : Freshness::live; }
  void note_new_file(Ending& ending, bool bytes_lost, Nanos now);
  bool has_left_file_open(Nanos now);
  void note_unannounced_read();
  void note_open_pause(const Destination& destination);
  void report_problem();

  FleetRegistry& registry_;
  // The input holds the position. A move that gives no line needs no checkpoint, since it changes no count.
  std::unique_ptr<LogInput> input_;
  Checkpointed<LogRecord> record_;
  std::function<void()> wake_;

  bool catching_up_;
  bool may_have_missed_close_ = false;  // The agent was down for a while, and has read no new line since.
  bool has_changed_files_ = false;
  WriterWatch writer_;
  bool announced_ = true;  // inotify has reported a change since the last check.
  int unannounced_reads_ = 0;
  std::size_t checks_ = std::hash<std::string>()(family());  // The hash spreads the logs over the ticks.
  int checks_until_rescan_ = 0;
  Optional<Nanos> unflushed_since_;
  bool is_first_report_ = true;
  std::string reported_problem_;
};

}  // namespace gctail
