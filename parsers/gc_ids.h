// Counts the collections that were lost between two files, by the ids that never appear.
//
// Ids are handed out without gaps but are not logged in order: an inner collection ends before its outer one, and a
// concurrent cycle keeps its id while later ones come and go. So a jump is judged only a few ids later.
#pragma once

#include <cstdint>
#include <optional>

#include "model/events.h"
#include "parsers/format_parser.h"

namespace gctail {

class GcIds {
 public:
  void see(std::int64_t id, EventSink& sink) {
    if (id != highest_ || jump_) see_other(id, sink);
  }
  // Call this when a collection ends. Until then, the log's flags may be leaving out whole collections.
  void trust() { trusted_ = true; }
  // Call this if the JVM says that it dropped lines, so that the ids in them are not counted again.
  void excuse() { seam_ = Crossing{kMaxQuantity}; }
  // Expects id 0 next. `announced` says that the run's banner was seen.
  void start_of_run(const GcIds& previous_run, bool announced);
  void cross(Seam seam);
  // Judges the last jump in the ids without waiting for more.
  void settle(EventSink& sink);

  Optional<std::int64_t> highest() const { return highest_; }

  void fields(auto& archive) {
    archive("highest", highest_);
    archive("seam", seam_);
    archive("jump", jump_);
    archive("usual_gap", usual_gap_);
    archive("trusted", trusted_);
  }

 private:
  // Counts the losses that were reported at the seams since the highest id.
  struct Crossing {
    std::int64_t reported = 0;

    void fields(auto& archive) { archive("reported", reported); }
  };
  // The ids between `from` and `to` were skipped.
  struct Jump {
    std::int64_t from = 0;
    std::int64_t to = 0;
    std::uint32_t seen_since = 0;  // Bit n stands for the id that is n + 1 below `to`.
    std::optional<Crossing> seam;

    void fields(auto& archive) {
      archive("from", from);
      archive("to", to);
      archive("seen_since", seen_since);
      archive("seam", seam);
    }
  };

  void see_other(std::int64_t id, EventSink& sink);

  Optional<std::int64_t> highest_;
  std::optional<Crossing> seam_;
  std::optional<Jump> jump_;
  std::int64_t usual_gap_ = 0;  // This many ids go missing within a file too, so such a gap is no loss.
  bool trusted_ = false;
};

}  // namespace gctail
