#include "exporters/report/words.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "analysis/history.h"
#include "base/text.h"

namespace gctail::report {
namespace {

std::string fixed(double value, int decimals) {
  std::array<char, 48> buffer{};
  std::snprintf(buffer.data(), buffer.size(), "%.*f", decimals, value);
  std::string text = buffer.data();
  if (decimals == 0) return text;
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::string in_two_units(Nanos duration, Nanos large, std::string_view large_name, Nanos small,
                         std::string_view small_name) {
  const std::string text = concat(count_text(duration / large), " ", large_name);
  const Nanos rest = duration % large / small;
  return rest == 0 ? text : concat(text, " ", count_text(rest), " ", small_name);
}

std::string without_date_of(std::string_view known, const std::string& time) {
  const std::size_t date = known.find(' ') + 1;
  return time.starts_with(known.substr(0, date)) ? time.substr(date) : time;
}

std::string_view zone_text(const Axis& axis) { return axis.zone_unknown() ? " local time" : " UTC"; }

}  // namespace

std::string count_text(std::int64_t count) {
  std::string text = std::to_string(count);
  for (auto end = std::ssize(text) - 3; end > (count < 0 ? 1 : 0); end -= 3) text.insert(end, 1, ',');
  return text;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return concat(count_text(count), " ", noun, count == 1 ? "" : "s");
}

std::string number_text(double value) { return fixed(value, value >= 100 ? 0 : value >= 10 ? 1 : 2); }

std::string duration_text(Nanos duration) {
  if (duration <= 0) return "0 s";
  if (duration < kMillisecond - kMicrosecond / 2) return number_text(ratio(duration, kMicrosecond)) + " µs";
  if (duration < kSecond - kMillisecond / 2) return number_text(ratio(duration, kMillisecond)) + " ms";
  if (duration < 2 * kMinute) return number_text(to_seconds(duration)) + " s";
  if (duration < kHour) return in_two_units(duration, kMinute, "min", kSecond, "s");
  if (duration < 2 * kDay) return in_two_units(duration, kHour, "h", kMinute, "min");
  return in_two_units(duration, kDay, "d", kHour, "h");
}

std::string size_text(double bytes) {
  constexpr std::array<std::string_view, 6> kUnits = {" B", " KiB", " MiB", " GiB", " TiB", " PiB"};
  std::size_t unit = 0;
  for (; bytes >= 1023.5 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return concat(number_text(bytes), kUnits[unit]);
}

std::string percent_text(double share) {
  // The digits that matter are those next to 0 and to 100, and neither is reached by rounding.
  const double percent = share * 100;
  if (percent > 0 && percent < 0.01) return "<0.01%";
  if (percent > 99.99 && percent < 100) return ">99.99%";
  const double margin = std::min(percent, std::abs(100 - percent));
  return fixed(percent, margin < 1 ? 2 : 1) + '%';
}

std::string time_text(Nanos time) {
  std::string text = iso_time(time);
  text[text.find('T')] = ' ';
  return text.substr(0, text.find('.'));
}

std::string moment_text(const Axis& axis, Position position) {
  switch (axis.clock()) {
    case TimeBasis::wall: {
      // The period is stated beside it, and gives the zone and the last day.
      const std::string time = time_text(axis.time_at(position));
      return "at " + without_date_of(time_text(axis.time_at(axis.last())), time);
    }
    case TimeBasis::uptime: return "at uptime " + duration_text(position);
    case TimeBasis::elapsed: return concat("at ", duration_text(position), " into the log");
    case TimeBasis::none: break;
  }
  return "at pause " + count_text(std::max<Nanos>(position / Axis::kStep, 1));
}

std::string period_text(const Axis& axis, Position begin, Position end) {
  switch (axis.clock()) {
    case TimeBasis::wall: {
      const std::string from = time_text(axis.time_at(begin));
      const std::string to = time_text(axis.time_at(end));
      return concat("from ", from, " to ", without_date_of(from, to), zone_text(axis));
    }
    case TimeBasis::uptime: return concat("from uptime ", duration_text(begin), " to ", duration_text(end));
    case TimeBasis::elapsed: return concat("from ", duration_text(begin), " to ", duration_text(end), " into the log");
    case TimeBasis::none: break;
  }
  return concat("from pause ", count_text(begin / Axis::kStep + 1), " to ", count_text(end / Axis::kStep));
}

std::string collector_text(Collector collector) {
  const std::string_view name = name_of(collector);
  switch (collector) {
    case Collector::unknown: return "unknown collector";
    case Collector::cms: return "CMS";
    case Collector::zgc: return "ZGC";
    case Collector::j9: return "J9";
    case Collector::ibm_sovereign: return "IBM Sovereign";
    case Collector::ibm_i5os: return "IBM i5/OS";
    case Collector::jrockit: return "JRockit";
    default: break;
  }
  if (name.starts_with("j9_")) return concat("J9 ", name.substr(3));
  return concat(static_cast<char>(name[0] - 'a' + 'A'), name.substr(1));
}

std::string_view format_text(Format format) {
  switch (format) {
    case Format::unified: return "unified log";
    case Format::legacy: return "legacy HotSpot log";
    case Format::openj9: return "OpenJ9 verbose GC log";
    case Format::ibm_j9: return "IBM J9 verbose GC log";
    case Format::ibm_text: return "IBM text log";
    case Format::jrockit: return "JRockit log";
    case Format::unknown: break;
  }
  return "unknown format";
}

}  // namespace gctail::report
