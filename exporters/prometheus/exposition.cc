#include "exporters/prometheus/exposition.h"

#include <prometheus/collectable.h>

#include "exporters/prometheus/jvm_families.h"
#include "exporters/prometheus/text_format.h"

namespace gctail {
namespace {

// One family at a time, because a sample takes some hundred bytes until it is text.
class FamilyCollectable final : public prometheus::Collectable {
 public:
  FamilyCollectable(const JvmFamily& family, std::span<const JvmView> jvms, const ExportOptions& options)
      : family_(family), jvms_(jvms), options_(options) {}

  std::vector<prometheus::MetricFamily> Collect() const override {
    std::vector<prometheus::MetricFamily> collected{
        {std::string(family_.name), std::string(family_.help), family_.type}};
    for (const JvmView& jvm : jvms_) {
      Samples samples(&collected.front(), *jvm.labels);
      family_.collect({jvm, *jvm.totals, options_}, samples);
    }
    return collected;
  }

 private:
  const JvmFamily& family_;
  std::span<const JvmView> jvms_;
  const ExportOptions& options_;
};

}  // namespace

std::size_t count_series(const JvmView& jvm, const ExportOptions& options) {
  Samples samples(nullptr, *jvm.labels);
  for (const JvmFamily& family : jvm_families()) family.collect({jvm, *jvm.totals, options}, samples);
  return samples.series();
}

void write_jvm_metrics(std::string& out, std::span<const JvmView> jvms, const ExportOptions& options) {
  for (const JvmFamily& family : jvm_families()) {
    for (const auto& collected : FamilyCollectable(family, jvms, options).Collect()) write_family(out, collected);
  }
}

}  // namespace gctail
