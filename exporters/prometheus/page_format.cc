#include "exporters/prometheus/page_format.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>

#include "base/cursor.h"

namespace gctail {
namespace {

constexpr NegotiatedFormat kText{PageFormat::text, "text/plain; version=0.0.4; charset=utf-8"};
constexpr NegotiatedFormat kOpenMetrics{PageFormat::open_metrics,
                                        "application/openmetrics-text; version=1.0.0; charset=utf-8"};
constexpr NegotiatedFormat kDraftOpenMetrics{PageFormat::open_metrics,
                                             "application/openmetrics-text; version=0.0.1; charset=utf-8"};
constexpr NegotiatedFormat kProtobuf{
    PageFormat::protobuf,
    "application/vnd.google.protobuf; proto=io.prometheus.client.MetricFamily; encoding=delimited"};

constexpr int kFullWeight = 1000;

// One item of an Accept header, such as `text/plain;version=0.0.4;q=0.5`.
struct MediaRange {
  std::string type;
  std::string_view version;
  std::string_view proto;
  std::string_view encoding;
  int weight = kFullWeight;
};

std::string_view without_ends(std::string_view text, std::string_view unwanted) {
  text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
  return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), to_lower);
  return lower;
}

// Takes the text up to the first separator that is not within quotes.
std::string_view take_item(std::string_view& list, char separator) {
  std::size_t end = 0;
  for (bool is_quoted = false; end < list.size() && (is_quoted || list[end] != separator); ++end) {
    if (list[end] == '"') is_quoted = !is_quoted;
    if (is_quoted && list[end] == '\\') ++end;
  }
  const std::string_view item = list.substr(0, end);
  list.remove_prefix(std::min(end + 1, list.size()));
  return without_ends(item, " \t");
}

// HTTP allows three decimals, so this returns thousandths. A weight that cannot be read counts as a refusal. Parsing a
// double would load a large part of the C library into memory.
int weight_of(std::string_view text) {
  std::string digits(text);
  if (digits.size() > 1 && digits[1] != '.') return 0;
  if (digits.size() > 1) digits.erase(1, 1);
  if (digits.find_first_not_of("0123456789") != std::string::npos) return 0;
  digits.resize(4, '0');
  const int weight = std::stoi(digits);
  return weight <= kFullWeight ? weight : 0;
}

MediaRange media_range_of(std::string_view item) {
  MediaRange range{.type = in_lower_case(take_item(item, ';'))};
  while (!item.empty()) {
    std::string_view parameter = take_item(item, ';');
    const std::string name = in_lower_case(take_item(parameter, '='));
    const std::string_view value = without_ends(parameter, " \t\"");
    if (name == "q") range.weight = weight_of(value);
    if (name == "version") range.version = value;
    if (name == "proto") range.proto = value;
    if (name == "encoding") range.encoding = value;
  }
  return range;
}

// Every name is plain ASCII, so `escaping` changes nothing, and text 0.0.4 is also valid as text 1.0.0.
std::optional<NegotiatedFormat> format_named_by(const MediaRange& range) {
  const bool is_current = range.version.empty() || range.version == "1.0.0";
  if (range.type == "text/plain" && (is_current || range.version == "0.0.4")) return kText;
  if (range.type == "application/openmetrics-text" && is_current) return kOpenMetrics;
  if (range.type == "application/openmetrics-text" && range.version == "0.0.1") return kDraftOpenMetrics;
  if (range.type == "application/vnd.google.protobuf" && range.proto == "io.prometheus.client.MetricFamily" &&
      range.encoding == "delimited") {
    return kProtobuf;
  }
  return std::nullopt;
}

// These versions ask for protobuf even if native histograms are off, and then fail a scrape that holds one.
bool fails_on_native_histograms(std::string_view user_agent) {
  return user_agent.starts_with("Prometheus/2.49.") || user_agent.starts_with("Prometheus/2.50.") ||
         user_agent.starts_with("Prometheus/2.51.");
}

PageFormat protobuf_for(std::string_view user_agent) {
  if (user_agent.starts_with("Prometheus/2.")) return PageFormat::protobuf_for_prometheus_2;
  constexpr std::string_view kVersion3 = "Prometheus/3.";
  constexpr int kFirstWithStableNativeHistograms = 8;
  int minor = kFirstWithStableNativeHistograms;
  if (user_agent.starts_with(kVersion3)) {
    std::from_chars(user_agent.data() + kVersion3.size(), user_agent.data() + user_agent.size(), minor);
  }
  return minor < kFirstWithStableNativeHistograms ? PageFormat::protobuf_for_early_prometheus_3 : PageFormat::protobuf;
}

}  // namespace

NegotiatedFormat negotiate_format(std::string_view accept, std::string_view user_agent) {
  NegotiatedFormat best = kText;
  int best_weight = 0;
  int wildcard_weight = 0;
  bool names_text = false;
  while (!accept.empty()) {
    const MediaRange range = media_range_of(take_item(accept, ','));
    if (range.type == "*/*" || range.type == "text/*") wildcard_weight = std::max(wildcard_weight, range.weight);
    const std::optional<NegotiatedFormat> named = format_named_by(range);
    names_text |= named && named->format == PageFormat::text;
    if (!named || range.weight <= best_weight) continue;
    if (named->format == PageFormat::protobuf && fails_on_native_histograms(user_agent)) continue;
    best = *named;
    best_weight = range.weight;
  }
  if (!names_text && wildcard_weight > best_weight) return kText;
  if (best.format == PageFormat::protobuf) best.format = protobuf_for(user_agent);
  return best;
}

}  // namespace gctail
