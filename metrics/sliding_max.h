// The largest value of a recent window. Reading resets nothing, so every scraper sees the same worst pause.
#pragma once

#include "base/bounded.h"
#include "base/units.h"

namespace gctail {

class SlidingMax {
 public:
  void add(Nanos time, Nanos value);
  // The largest value added at `time` or later; 0 if none.
  Nanos since(Nanos time) const;
  // Dates every value back, for when the estimate that placed them turns out late.
  void move_back(Nanos amount);

  template <class Archive>
  void fields(Archive& archive) {
    archive("peaks", peaks_);
  }

 private:
  struct Peak {
    Nanos time = 0;
    Nanos value = 0;

    template <class Archive>
    void fields(Archive& archive) {
      archive("time", time);
      archive("value", value);
    }
  };

  void merge_closest_pair();

  // Oldest and largest first: a value is dropped once a later one is as large.
  BoundedVector<Peak, 32> peaks_;
};

}  // namespace gctail
