// Collects the evidence of how one run of a JVM ends, and draws the conclusion. docs/formats.md has the rules.
#pragma once

#include <cstdint>
#include <optional>

#include "metrics/full_heap.h"
#include "metrics/identity.h"

namespace gctail {

class Ending {
 public:
  // Returns nothing until the run is known to have ended.
  std::optional<ExitReason> reason() const { return reason_; }
  bool looks_out_of_memory() const { return heap_.is_exhausted(); }
  bool has_process_ended() const { return process_end_.has_value(); }
  bool is_handed_over() const { return is_handed_over_; }
  bool is_shared() const { return is_shared_; }

  // Stores what the kernel showed for the conclusion that follows: `oom_killed`, `abrupt` or `unknown`.
  void note_process_end(ExitReason shown) { process_end_ = shown; }
  // Says that the JVM may well live on in a renamed file, so that the next JVM's start is no sign of its end.
  void note_handover() { is_handed_over_ = true; }
  // Says that the lines after the last pause are out of reach, so that the lack of a summary proves nothing.
  void note_unread_end() { has_unread_end_ = true; }
  void note_shared_log() { is_shared_ = true; }
  void note_exit_is_logged() { logs_exit_ = true; }

  void note(const Pause& pause, const Identity& jvm, const Moment& end) {
    note_life();
    // ZGC never logs the start of a pause. It logs Pause lines only with more than plain -Xlog:gc, so such a line is
    // the same evidence.
    logs_starts_ |= pause.announced || (jvm.collector == Collector::zgc && !pause.from_safepoint);
    heap_.note(pause, jvm, end);
  }
  void note(const Memory& memory, const Identity& jvm, const Moment& when) {
    // No line states the flags. These two kinds of line are seldom asked for by name, so together they show -Xlog:gc*.
    if (!logs_exit_ && logs_starts_ && jvm.format == Format::unified) {
      logs_exit_ = memory.areas[Area::metaspace].after.has_value();
    }
    if (heap_.needs_sizes()) heap_.note_sizes(memory, jvm, when);
  }
  void note_cycle(const Concurrent& cycle, const Identity& jvm);
  void note(const Failure& failure, const Identity& jvm) { heap_.note(failure, jvm); }
  // Returns the reason if the sign proves an exit that is news.
  std::optional<ExitReason> note(const EndSign& sign, const Moment& when);

  // Call this once the JVM is known to have ended. Returns the reason if that exit is news. `when` may be empty.
  std::optional<ExitReason> conclude(const Moment& when);

  void fields(auto& archive) {
    archive("reason", reason_);
    archive("process_end", process_end_);
    archive("proven", proven_);
    archive("pauses_since_proof", pauses_since_proof_);
    archive("logs_exit", logs_exit_);
    archive("logs_starts", logs_starts_);
    archive("is_closed", is_closed_);
    archive("is_handed_over", is_handed_over_);
    archive("has_unread_end", has_unread_end_);
    archive("is_shared", is_shared_);
    archive("heap", heap_);
  }

 private:
  // Other threads go on while a JVM exits, and may cause this many pauses after its last words.
  static constexpr std::uint8_t kMaxLatePauses = 4;

  void note_life() {
    // The last pauses of a process may be read after its end, and must leave the kernel's word standing.
    if (reason_) reason_ = process_end_ = std::nullopt;
    is_closed_ = is_handed_over_ = has_unread_end_ = false;
    if (proven_ && ++pauses_since_proof_ > kMaxLatePauses) proven_.reset();
  }
  std::optional<ExitReason> prove(ExitReason reason);
  ExitReason likeliest_reason(const Moment& when) const;

  std::optional<ExitReason> reason_;
  std::optional<ExitReason> process_end_;
  std::optional<ExitReason> proven_;  // The log has stated this exit, and at most a few late pauses have followed.
  std::uint8_t pauses_since_proof_ = 0;
  bool logs_exit_ = false;
  bool logs_starts_ = false;
  bool is_closed_ = false;  // The last thing that the JVM did was to close its log.
  bool is_handed_over_ = false;
  bool has_unread_end_ = false;
  bool is_shared_ = false;
  FullHeap heap_;
};

// Returns the reason whose count has risen, if there is one.
std::optional<ExitReason> new_exit(const EnumMap<ExitReason, std::int64_t>& before,
                                   const EnumMap<ExitReason, std::int64_t>& after);

}  // namespace gctail
