#include "exporters/prometheus/text_format.h"

#include <cmath>
#include <string_view>

#include "base/text.h"

namespace gctail {
namespace {

// Replaces `out` with text such as `a="1",b="2"`.
void format_labels(std::string& out, const prometheus::ClientMetric& metric) {
  out.clear();
  for (const auto& label : metric.label) {
    if (!out.empty()) out += ',';
    out.append(label.name).append("=\"");
    for (const char byte : label.value) {
      if (byte == '"' || byte == '\\' || byte == '\n') out += '\\';
      out += byte == '\n' ? 'n' : byte;
    }
    out += '"';
  }
}

void write_sample(std::string& out, std::string_view name, std::string_view suffix, std::string_view labels,
                  double value) {
  out.append(name).append(suffix);
  if (!labels.empty()) out.append(1, '{').append(labels).append(1, '}');
  out += ' ';
  append_double(out, value);
  out += '\n';
}

void write_histogram(std::string& out, std::string_view name, std::string& labels,
                     const prometheus::ClientMetric::Histogram& histogram) {
  const std::size_t shared = labels.size();
  for (const auto& bucket : histogram.bucket) {
    labels += shared > 0 ? ",le=\"" : "le=\"";
    if (std::isinf(bucket.upper_bound)) {
      labels += "+Inf";
    } else {
      append_double(labels, bucket.upper_bound);
    }
    labels += '"';
    write_sample(out, name, "_bucket", labels, static_cast<double>(bucket.cumulative_count));
    labels.resize(shared);
  }
  write_sample(out, name, "_sum", labels, histogram.sample_sum);
  write_sample(out, name, "_count", labels, static_cast<double>(histogram.sample_count));
}

}  // namespace

void write_family(std::string& out, const prometheus::MetricFamily& family) {
  const bool counter = family.type == prometheus::MetricType::Counter;
  const bool histogram = family.type == prometheus::MetricType::Histogram;
  out.append("# HELP ").append(family.name).append(1, ' ').append(family.help);
  out.append("\n# TYPE ").append(family.name).append(counter ? " counter\n" : histogram ? " histogram\n" : " gauge\n");

  std::string labels;
  for (const prometheus::ClientMetric& metric : family.metric) {
    format_labels(labels, metric);
    if (histogram) {
      write_histogram(out, family.name, labels, metric.histogram);
    } else {
      write_sample(out, family.name, {}, labels, counter ? metric.counter.value : metric.gauge.value);
    }
  }
}

}  // namespace gctail
