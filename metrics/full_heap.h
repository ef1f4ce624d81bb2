// Tells whether a run's last collections were those of a JVM that has run out of heap.
//
//   Pause Full (G1 Compaction Pause) 31M->31M(32M)
//   Pause Full (G1 Compaction Pause) 31M->31M(32M)    A JVM tries twice before it throws, so the heap is now exhausted.
//   Pause Full (G1 Compaction Pause) 31M->1M(8M)      The thread has died or caught the error, and its data is gone.
//   Heap                                              An exit just after that is still due to the error.
//
// A growing array can also be too large for a heap that has room:
//
//   Pause Full (G1 Compaction Pause) 28M->17M(32M)
//   Pause Full (G1 Compaction Pause) 17M->17M(32M)    The second try begins and ends at the size that the first left.
#pragma once

#include <cstdint>

#include "metrics/identity.h"

namespace gctail {

class FullHeap {
 public:
  void note(const Pause& pause, const Identity& jvm, const Moment& end) {
    is_forced_ = false;
    if (pause.kind != PauseKind::cycle) refusal_ = {};
    if (pause.kind == PauseKind::full) note_full_gc(pause, jvm, end);
  }
  // Call this for a cycle of ZGC. One that threads had to wait for is its Full GC.
  void note_cycle(const Concurrent& cycle);
  void note(const Failure& failure, const Identity& jvm);

  // Returns false if sizes can change nothing, as in nearly every run, so that note_sizes() is not needed.
  bool needs_sizes() const { return full_gcs_ > 0 || is_forced_ || has_collapsed_; }
  void note_sizes(const Memory& memory, const Identity& jvm, const Moment& when);

  bool is_exhausted() const { return full_gcs_ >= kEnoughFullGcs; }
  // Returns true if the last collection emptied an exhausted heap, and as far as is known did so just before `now`.
  bool has_just_collapsed(const Moment& now) const;
  // Returns true if the last collection was a vain second try for one request, and is known to lie just before `now`.
  bool has_just_refused(const Moment& now) const;

  void fields(auto& archive) {
    archive("full_gcs", full_gcs_);
    archive("is_forced", is_forced_);
    archive("was_futile", was_futile_);
    archive("has_collapsed", has_collapsed_);
    archive("collapse", collapse_);
    archive("left_by_full_gc", left_by_full_gc_);
    archive("refusal", refusal_);
  }

 private:
  static constexpr std::uint8_t kEnoughFullGcs = 2;

  void note_full_gc(const Pause& pause, const Identity& jvm, const Moment& end);
  void count_if_full(const Usage& heap, const Identity& jvm);

  std::uint8_t full_gcs_ = 0;  // This many Full GCs have left the heap full since it last had room.
  bool is_forced_ = false;     // The last collection was a Full GC for lack of memory.
  bool was_futile_ = false;    // The last of those that counted freed next to nothing.
  bool has_collapsed_ = false;
  Moment collapse_;
  Optional<Bytes> left_by_full_gc_;  // The last Full GC for lack of memory left this much in use.
  Moment refusal_;
};

}  // namespace gctail
