#include <cmath>

#include "base/json_writer.h"
#include "base/text.h"
#include "exporters/report/report.h"

namespace gctail::report {
namespace {

class Document : public JsonWriter {
 public:
  using JsonWriter::JsonWriter;

  template <class Body>
  void object(std::string_view name, Body body) {
    key(name).begin_object();
    body();
    end_object();
  }

  template <class Items, class Body>
  void objects(std::string_view name, const Items& items, Body body) {
    key(name).begin_array();
    for (const auto& item : items) {
      begin_object();
      body(item);
      end_object();
    }
    end_array();
  }

  void time(std::string_view name, Nanos time, bool zone_unknown) {
    key(name).text(iso_time(time) + (zone_unknown ? "" : "Z"));
  }

  void rate(std::string_view name, std::optional<double> bytes_per_second) {
    if (bytes_per_second) key(name, "_bytes_per_second").number(std::round(*bytes_per_second));
  }

  void distribution(std::string_view name, const Distribution& durations) {
    object(name, [&] { members_of(durations); });
  }

  void members_of(const Distribution& durations) {
    count("count", durations.count());
    seconds("total", durations.sum());
    if (durations.count() == 0) return;
    seconds("p50", durations.percentile(500));
    seconds("p90", durations.percentile(900));
    seconds("p99", durations.percentile(990));
    seconds("p999", durations.percentile(999));
    seconds("max", durations.max());
  }
};

void write_identity(Document& json, const Report& report) {
  json.key("files").begin_array();
  for (const std::string& file : report.files) json.text(file);
  json.end_array();

  const Identity& jvm = report.subject.jvm;
  json.object("jvm", [&] {
    json.key("collector").text(name_of(jvm.collector));
    json.key("format").text(name_of(jvm.format));
    if (!jvm.version.empty()) json.key("version").text(jvm.version.view());
    json.bytes("heap_max", jvm.heap_max);
    json.count("restarts", report.summary.totals.restarts);
  });

  const Timeline& timeline = report.subject.timeline;
  const Axis& axis = timeline.axis();
  json.object("period", [&] {
    if (axis.clock() == TimeBasis::wall) {
      json.time("begin", axis.time_at(timeline.begin()), axis.zone_unknown());
      json.time("end", axis.time_at(timeline.end()), axis.zone_unknown());
    } else if (axis.clock() == TimeBasis::uptime) {
      json.seconds("begin_uptime", timeline.begin());
      json.seconds("end_uptime", timeline.end());
    }
    json.seconds("running", report.figures.running_time);
  });
}

void write_worst_pause(Document& json, const WorstPauses::Entry& entry) {
  const Pause& pause = entry.pause;
  json.seconds("duration", pause.duration);
  json.key("kind").text(name_of(pause.kind));
  if (pause.type) json.key("type").text(pause.type->name());
  if (pause.cause) json.key("cause").text(pause.cause->name());
  json.count("run", entry.run);
  json.count("gc_id", pause.at.gc_id);
  if (pause.at.time) json.time("time", *pause.at.time, pause.at.zone_unknown);
  json.seconds("uptime", pause.at.uptime);
  if (!entry.dominant) return;
  json.key("dominant_phase").text(entry.dominant->phase.name());
  json.seconds("dominant_phase", entry.dominant->duration);
}

void write_pauses(Document& json, const Summary& summary) {
  json.members_of(summary.pauses);
  json.object("by_kind", [&] {
    for (const PauseKind kind : values_of<PauseKind>()) json.distribution(name_of(kind), summary.pauses_by_kind[kind]);
  });
  json.object("by_cause", [&] {
    for (const auto& [cause, pauses] : summary.pauses_by_cause) json.distribution(cause, pauses);
  });
  json.objects("worst", summary.worst.entries(), [&](const auto& entry) { write_worst_pause(json, entry); });
}

void write_heap(Document& json, const Figures& figures) {
  const auto write_trend = [&](std::string_view name, const std::optional<HeapTrend>& trend) {
    if (!trend) return;
    json.object(name, [&] {
      json.bytes("min", trend->least);
      json.bytes("max", trend->most);
      json.bytes("last", trend->last);
      json.rate("trend", trend->bytes_per_second);
    });
  };
  if (figures.most_committed > 0) json.bytes("max_committed", figures.most_committed);
  write_trend("after_gc", figures.after_gc);
  write_trend("live", figures.live);
  json.bytes("allocated", figures.allocated);
  json.rate("allocated", figures.per_second(figures.allocated));
  json.bytes("promoted", figures.promoted);
  json.rate("promoted", figures.per_second(figures.promoted));
}

void write_other_work(Document& json, const Summary& summary) {
  const Totals& totals = summary.totals;
  json.seconds("concurrent", totals.concurrent_time);
  json.object("failures", [&] {
    for (const FailureType type : values_of<FailureType>()) json.count(name_of(type), totals.failures[type]);
  });
  if (summary.jvm.collector == Collector::zgc) {
    json.object("allocation_stalls", [&] {
      json.count("count", totals.stalls.count());
      json.seconds("total", totals.stalls.sum);
    });
  }
  if (!totals.other_safepoint_time) return;
  json.object("other_safepoints", [&] {
    json.members_of(summary.other_safepoints);
    json.object("seconds_by_operation", [&] {
      for (const auto& entry : totals.other_safepoint_time_by_operation) {
        json.key(entry.key.name()).billionths(entry.total);
      }
    });
  });
}

void write_judgement(Document& json, const Report& report) {
  json.objects("findings", report.findings, [&](const Finding& finding) {
    json.key("id").text(finding.id);
    json.key("severity").text(name_of(finding.severity));
    json.key("title").text(finding.title);
    json.key("evidence").text(finding.evidence);
    json.key("advice").text(finding.advice);
  });
  json.objects("blind_spots", report.blind_spots, [&](const BlindSpot& spot) {
    json.key("id").text(spot.id);
    json.key("text").text(spot.text);
    if (!spot.flag.empty()) json.key("flag").text(spot.flag);
  });
  json.object("unrecognised", [&] {
    json.count("count", report.summary.totals.lost[LossReason::unparsed]);
    json.objects("examples", report.examples.lines(), [&](const Examples::Line& line) {
      json.key("file").text(line.file);
      json.count("line", line.number);
      json.key("text").text(line.text);
    });
  });
}

}  // namespace

std::string to_json(const Report& report) {
  std::string out;
  Document json(out);
  json.begin_object();
  write_identity(json, report);
  if (report.figures.throughput) json.key("throughput").number(*report.figures.throughput);
  if (report.summary.totals.can_see_pauses()) json.object("pauses", [&] { write_pauses(json, report.summary); });
  json.object("heap", [&] { write_heap(json, report.figures); });
  write_other_work(json, report.summary);
  write_judgement(json, report);
  json.end_object();
  return out + '\n';
}

}  // namespace gctail::report
