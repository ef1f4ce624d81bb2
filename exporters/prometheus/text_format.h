// Prometheus's text format.
//
// prometheus::TextSerializer is not used: it prints 16 digits, so that the bucket 0.07 becomes the label
// le="0.07000000000000001", and through iostreams it is too slow for the 200,000 series of a full node.
// A test holds this writer to what that serializer prints.
#pragma once

#include <prometheus/metric_family.h>

#include <string>

namespace gctail {

// Appends a family of counters, gauges or histograms.
void write_family(std::string& out, const prometheus::MetricFamily& family);

}  // namespace gctail
