// The longest pauses, each with the part that took most of it. Some formats give the parts before their pause and some
// after it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/events.h"

namespace gctail {

class WorstPauses {
 public:
  static constexpr std::size_t kKept = 5;

  struct Entry {
    Pause pause;
    std::int64_t run = 1;
    std::optional<SubPhase> dominant;
  };

  void add(const Pause& pause, std::int64_t run);
  void add(const SubPhase& part);
  void end_run();

  // Longest first.
  std::span<const Entry> entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
  std::optional<SubPhase> awaiting_pause_;
  std::optional<Pause> awaiting_parts_;  // the last pause, if none came before it
  std::size_t rank_of_last_ = kKept;
};

}  // namespace gctail
