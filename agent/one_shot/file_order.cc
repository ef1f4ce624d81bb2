#include "agent/one_shot/file_order.h"

#include <algorithm>
#include <filesystem>
#include <limits>
#include <optional>
#include <tuple>

#include "agent/one_shot/file_reader.h"
#include "base/files.h"
#include "base/log.h"

namespace gctail {
namespace {

using Scale = Optional<std::int64_t> Stamp::*;
constexpr Scale kScales[] = {&Stamp::time, &Stamp::uptime, &Stamp::gc_id};  // best first

// What a file's events say about its place.
struct Survey final : SinkFor<Survey> {
  std::string file;
  FileInfo info;
  Stamp first;
  Stamp last;
  std::int64_t events = 0;
  bool starts_run = false;
  bool has_safepoints = false;
  bool has_collections = false;

  // A date on a collection places a file, so its head is enough. Any other file is read to its end.
  bool has_seen_enough() const { return events >= 10'000 && first.time && has_collections; }
  bool is_stamped() const { return first.time || first.uptime || first.gc_id; }
  bool only_safepoints() const { return has_safepoints && !has_collections; }

  void handle(const JvmStart& start) {
    starts_run |= !has_safepoints && !has_collections;
    has_collections = true;
    note(start.at);
  }
  void handle(const Safepoint& safepoint) {
    has_safepoints = true;
    note(safepoint.at);
  }
  void handle(const Pause& pause) {
    has_collections |= !pause.from_safepoint;
    note(pause.at);
  }
  template <class Event>
  void handle(const Event& event) {
    has_collections |= std::is_same_v<Event, Memory> || std::is_same_v<Event, Concurrent>;
    note(event.at);
  }

  bool has_same_events(const Survey& other) const {
    const auto same = [&](Scale scale) {
      return first.*scale == other.first.*scale && last.*scale == other.last.*scale;
    };
    return (first.time || first.uptime) && events == other.events && std::ranges::all_of(kScales, same);
  }

  void note(const Stamp& at) {
    if (has_seen_enough()) return;
    ++events;
    for (const Scale scale : kScales) {
      if (!(at.*scale)) continue;
      if (!(first.*scale)) first.*scale = at.*scale;
      last.*scale = at.*scale;
    }
  }
};

void survey(Survey& file, std::size_t max_line_bytes) {
  const ReadHooks hooks{.on_progress = [&](Bytes) { return !file.has_seen_enough(); }};
  FileReader reader(max_line_bytes, file, hooks);
  reader.read(file.file);
  reader.finish();
}

std::optional<Scale> common_scale(const std::vector<Survey>& files) {
  for (const Scale scale : kScales) {
    const auto has_it = [&](const Survey& file) { return (file.first.*scale).has_value() || !file.is_stamped(); };
    if (std::ranges::all_of(files, has_it)) return scale;
  }
  return std::nullopt;
}

// Uptimes and ids start again with each run, so a file joins the run whose end lies closest before its start.
std::vector<Survey> chain_runs(std::vector<Survey> sorted, Scale scale) {
  std::vector<std::vector<Survey>> runs;
  for (Survey& file : sorted) {
    const auto distance = [&](const std::vector<Survey>& run) {
      const std::int64_t gap = (file.first.*scale).value_or(0) - (run.back().last.*scale).value_or(0);
      // A concurrent cycle's id or start is older than that of the collections that overtook it.
      return gap >= 0 ? gap : -2 * gap;
    };
    const auto closest = std::ranges::min_element(runs, {}, distance);
    if (closest == runs.end() || file.starts_run) {
      runs.push_back({std::move(file)});
    } else {
      closest->push_back(std::move(file));
    }
  }
  std::ranges::stable_sort(runs, {}, [](const std::vector<Survey>& run) { return run.back().info.modified; });
  std::vector<Survey> chained;
  for (const auto& run : runs) chained.insert(chained.end(), run.begin(), run.end());
  return chained;
}

std::vector<std::string> in_order(std::vector<Survey> files) {
  const auto scale = common_scale(files);
  std::ranges::stable_sort(files, {}, [&](const Survey& file) {
    // A file with no stamp is empty, or holds the last lines of a run.
    constexpr std::int64_t kLast = std::numeric_limits<std::int64_t>::max();
    const std::int64_t place = scale ? (file.first.**scale).value_or(kLast) : 0;
    return std::tuple(place, file.last.uptime, file.first.gc_id, !file.starts_run, file.info.modified);
  });
  if (scale && *scale != &Stamp::time) files = chain_runs(std::move(files), *scale);
  std::vector<std::string> names;
  names.reserve(files.size());
  for (Survey& file : files) names.push_back(std::move(file.file));
  return names;
}

// An idle JVM can fill a whole file of its GC log with safepoints. Then the other files have safepoints too, and from
// other times.
bool is_second_log(const Survey& file, const std::vector<Survey>& all) {
  if (!file.only_safepoints()) return false;
  const auto overlaps = [&](const Survey& other) {
    const Scale scale = file.first.time && other.first.time ? &Stamp::time : &Stamp::uptime;
    return other.has_collections && file.first.*scale < other.last.*scale && other.first.*scale < file.last.*scale;
  };
  const auto has_both = [](const Survey& other) { return other.has_collections && other.has_safepoints; };
  return std::ranges::any_of(all, &Survey::has_collections) &&
         (std::ranges::none_of(all, has_both) || std::ranges::any_of(all, overlaps));
}

}  // namespace

FileOrder order_files(const std::vector<std::string>& files, std::size_t max_line_bytes) {
  if (files.size() == 1) return {.gc_logs = files};
  std::vector<Survey> surveys;
  std::vector<std::size_t> unplaced;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const auto info = files[i] == "-" ? std::nullopt : info_of(files[i]);
    if (!info || info->type != FileType::regular) {
      unplaced.push_back(i);
      continue;
    }
    Survey file;
    file.file = files[i];
    file.info = *info;
    survey(file, max_line_bytes);
    const auto twin = std::ranges::find_if(surveys, [&](const Survey& other) {
      std::error_code ignored;
      return other.has_same_events(file) ||
             (other.info.id == info->id && std::filesystem::equivalent(other.file, file.file, ignored));
    });
    if (twin == surveys.end()) {
      surveys.push_back(std::move(file));
    } else {
      log::complain(file.file + " is the same log as " + twin->file + ", and is read once");
    }
  }

  std::vector<Survey> gc_logs;
  std::vector<Survey> safepoint_logs;
  for (const Survey& file : surveys) (is_second_log(file, surveys) ? safepoint_logs : gc_logs).push_back(file);
  FileOrder order{in_order(std::move(gc_logs)), in_order(std::move(safepoint_logs))};
  for (const std::size_t i : unplaced) {
    order.gc_logs.insert(order.gc_logs.begin() + static_cast<std::ptrdiff_t>(std::min(i, order.gc_logs.size())),
                         files[i]);
  }
  return order;
}

}  // namespace gctail
