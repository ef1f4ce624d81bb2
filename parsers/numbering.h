// Follows a number that a log counts up, to notice a new run and files that are missing from a ring.
#pragma once

#include <cstdint>
#include <optional>

#include "model/events.h"
#include "parsers/format_parser.h"

namespace gctail {

class Numbering {
 public:
  bool known() const { return last_.has_value(); }
  bool falls_to(std::int64_t number) const { return last_ && number < *last_; }

  // Reports one loss where a rotation came just before, and more than `slack` numbers were passed over. False then.
  bool advance(std::int64_t number, EventSink& sink, std::int64_t slack = 0) {
    const bool lost = after_rotation_ && last_ && number - slack - 1 > *last_;
    if (lost) sink.on(Loss{.reason = LossReason::rotation_gap});
    after_rotation_ = false;
    last_ = number;
    return !lost;
  }

  // A gap has been reported already, however many rotations follow it.
  void cross(Seam seam) {
    if (seam == Seam::gap) last_.reset();
    after_rotation_ = true;
  }

  template <class Archive>
  void fields(Archive& archive) {
    archive("last", last_);
    archive("after_rotation", after_rotation_);
  }

 private:
  Optional<std::int64_t> last_;
  bool after_rotation_ = false;
};

}  // namespace gctail
