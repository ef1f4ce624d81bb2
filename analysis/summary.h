// All that a report says about a whole log, gathered in one pass and in bounded memory.
#pragma once

#include <map>
#include <string_view>

#include "analysis/distribution.h"
#include "analysis/recording_fold.h"
#include "analysis/worst_pauses.h"

namespace gctail {

// A stop within a concurrent cycle goes by its type, such as remark. The names come from closed tables.
std::string_view cause_or_type(const Pause& pause);

struct Summary {
  Totals totals;
  History history{Timeline::Extent::whole};
  Identity jvm;  // of the last run that collected

  Distribution pauses;
  EnumMap<PauseKind, Distribution> pauses_by_kind;
  std::map<std::string_view, Distribution> pauses_by_cause;
  WorstPauses worst;
  bool has_estimated_pauses = false;
  bool has_pauses_from_safepoints = false;
  Distribution other_safepoints;
};

class Summarizer final : public SinkFor<Summarizer> {
 public:
  Summarizer();
  Summarizer(const Summarizer&) = delete;
  Summarizer& operator=(const Summarizer&) = delete;
  ~Summarizer() override = default;

  void handle(const Pause& pause);
  void handle(const SubPhase& part);
  void handle(const Safepoint& safepoint);
  void handle(const JvmStart& start);
  template <class Event>
  void handle(const Event& event) {
    fold_.handle(event);
  }

  const Summary& finish();

 private:
  void keep_identity();

  Summary summary_;
  HeapFlow flow_;
  Reading whole_input_;
  RecordingFold fold_{summary_.totals, flow_, whole_input_, &summary_.history};
};

}  // namespace gctail
