// Every gclog_* family: its name, type and help, and how its samples follow from the totals.
#pragma once

#include <prometheus/metric_type.h>

#include <span>
#include <string_view>

#include "exporters/prometheus/exposition.h"
#include "exporters/prometheus/samples.h"

namespace gctail {

struct JvmScrape {
  const JvmView& jvm;
  const Totals& totals;
  const ExportOptions& options;
};

struct JvmFamily {
  std::string_view name;
  prometheus::MetricType type;
  std::string_view help;
  void (*collect)(const JvmScrape& in, Samples& out);
};

std::span<const JvmFamily> jvm_families();

}  // namespace gctail
