// One log being read: its input, its parsers, its inotify watches, and the pause that it shows in progress.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "agent/fleet/feeder.h"
#include "agent/fleet/input.h"
#include "agent/fleet/roster.h"

namespace gctail {

// How a log that has no saved position is begun.
struct Opening {
  tail::Start start = tail::Start::from_start;
  bool predates_agent = false;  // its first read is a backlog, not the present
};

class FollowedLog final : private Watcher::Listener {
 public:
  // `wake` asks for a call of poll().
  FollowedLog(Roster& roster, LogRecord record, Opening opening, std::function<void()> wake);
  ~FollowedLog() override;

  // Reads for one turn. True where more is waiting.
  bool poll(const Destination& destination);
  // Releases events that the parsers hold in case more follows.
  void flush(const Destination& destination);
  // The timer's look, which does not count on inotify. `thorough` lists the folder too.
  void check(const Destination& destination, bool thorough);

  const std::string& family() const { return family_; }
  const tail::FollowStatus& status() const { return input_->status(); }
  // There is a file that a JVM may write to. Archives alone are not one, unless they still grow.
  bool is_present() const;
  bool is_up() const { return is_present() && status().readable; }
  bool is_catching_up() const { return catching_up_; }
  bool is_polled() const { return !is_watched() || unannounced_reads_ >= kSilenceProof; }
  // inotify has shown a write, and no close since.
  bool has_living_writer() const { return has_living_writer_; }
  Optional<Nanos> paused_since() const { return open_pause_ ? open_pause_->since : std::nullopt; }
  std::optional<tail::FollowerState> position() const { return input_->save(); }
  LogRecord save() const { return {family_, position(), streams_, open_pause_}; }

 private:
  // One read that inotify did not announce is a race with the timer; this many in a row are a silent filesystem.
  static constexpr int kSilenceProof = 3;

  bool concerns(std::string_view name) const override { return input_->concerns(name); }
  void on_change(Change change) override;

  Freshness freshness() const { return catching_up_ ? Freshness::backlog : Freshness::live; }
  bool renew_watches();
  void note_unannounced_read();
  void note_open_pause(const Destination& destination);
  void report_problem();

  Roster& roster_;
  std::string family_;
  std::string resolved_family_;
  std::unique_ptr<Input> input_;
  std::vector<StreamRecord> streams_;
  std::optional<OpenPause> open_pause_;
  std::function<void()> wake_;

  bool catching_up_;
  bool watches_are_stale_ = true;
  std::vector<std::string> watched_files_;
  bool has_living_writer_ = false;
  bool announced_ = true;  // inotify has spoken since the timer last looked
  int unannounced_reads_ = 0;
  Optional<Nanos> unflushed_since_;
  bool is_first_report_ = true;
  std::string reported_problem_;
};

}  // namespace gctail
