// Prometheus's text format.
//
// prometheus::TextSerializer is not used: it prints 16 digits, so that the bucket 0.07 becomes the label
// le="0.07000000000000001", and through iostreams it is too slow for the 200,000 series of a full node.
#pragma once

#include <prometheus/metric_family.h>

#include <string>

namespace gctail {

// Counters, gauges and histograms. A family with no samples is left out.
void write_family(std::string& out, const prometheus::MetricFamily& family);

}  // namespace gctail
