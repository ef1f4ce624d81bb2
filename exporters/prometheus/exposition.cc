#include "exporters/prometheus/exposition.h"

#include <prometheus/gauge.h>
#include <prometheus/registry.h>

#include "exporters/prometheus/jvm_families.h"
#include "exporters/prometheus/text_format.h"

namespace gctail {

std::string_view version() { return GCTAIL_VERSION; }

std::size_t count_series(const JvmView& jvm, const ExportOptions& options) {
  Samples samples(nullptr, *jvm.labels);
  for (const JvmFamily& family : jvm_families()) family.collect({jvm, *jvm.totals, options}, samples);
  return samples.series();
}

class Exposition::FamilyCollectable final : public prometheus::Collectable {
 public:
  FamilyCollectable(const JvmFamily& family, const Exposition& page) : family_(family), page_(page) {}

  std::vector<prometheus::MetricFamily> Collect() const override {
    std::vector<prometheus::MetricFamily> collected{
        {std::string(family_.name), std::string(family_.help), family_.type}};
    for (const JvmView& jvm : page_.jvms_) {
      Samples samples(&collected.front(), *jvm.labels);
      family_.collect({jvm, *jvm.totals, page_.options_}, samples);
    }
    return collected;
  }

 private:
  const JvmFamily& family_;
  const Exposition& page_;
};

Exposition::Exposition() {
  for (const JvmFamily& family : jvm_families())
    register_collectable(std::make_shared<FamilyCollectable>(family, *this));
  const auto registry = std::make_shared<prometheus::Registry>();
  auto& build_info =
      prometheus::BuildGauge().Name("gctail_build_info").Help("The agent's version; always 1.").Register(*registry);
  build_info.Add({{"version", GCTAIL_VERSION}}).Set(1);
  register_collectable(registry);
}

void Exposition::register_collectable(std::shared_ptr<const prometheus::Collectable> collectable) {
  collectables_.push_back(std::move(collectable));
}

void Exposition::collect(std::span<const JvmView> jvms, const ExportOptions& options,
                         const std::function<void(const prometheus::MetricFamily&)>& take) {
  jvms_ = jvms;
  options_ = options;
  for (const auto& collectable : collectables_) {
    for (const prometheus::MetricFamily& family : collectable->Collect()) {
      if (!family.metric.empty()) take(family);
    }
  }
}

std::string Exposition::text(std::span<const JvmView> jvms, const ExportOptions& options) {
  std::string page;
  page.reserve(last_size_ + last_size_ / 8);  // Growing the string would briefly double its memory.
  collect(jvms, options, [&](const prometheus::MetricFamily& family) { write_family(page, family); });
  last_size_ = page.size();
  return page;
}

}  // namespace gctail
