// Passes each event to a Fold, for the totals, and to a History. Both calls are direct, so they add no virtual call.
#pragma once

#include "analysis/history.h"
#include "metrics/fold.h"

namespace gctail {

class RecordingFold final : public SinkFor<RecordingFold> {
 public:
  // `history` may be null.
  RecordingFold(Totals& totals, HeapFlow& flow, const Reading& reading, History* history)
      : fold_(totals, flow, reading), jvm_(totals.run.identity), history_(history) {}

  void handle(const Pause& pause) {
    if (history_ != nullptr) history_->add(pause, jvm_);
    fold_.handle(pause);
  }
  void handle(const Memory& memory) {
    const HeapFlow::Step step = fold_.take(memory);
    if (history_ != nullptr) history_->add(memory, step, jvm_);
  }
  void handle(const auto& event) {
    if constexpr (requires { history_->add(event); }) {
      if (history_ != nullptr) history_->add(event);
    }
    fold_.handle(event);
  }

  void count_lines(std::int64_t lines) { fold_.count_lines(lines); }

 private:
  Fold fold_;
  const Identity& jvm_;
  History* history_;
};

}  // namespace gctail
