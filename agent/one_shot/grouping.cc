#include "agent/one_shot/grouping.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <stdexcept>
#include <tuple>

#include "agent/one_shot/survey.h"
#include "base/log.h"
#include "base/text.h"
#include "tail/find/default_jvm_name.h"

namespace gctail {
namespace {

constexpr std::size_t kMaxJvmsInInput = 1000;

// The files of one family at first, and of one JVM once others have joined.
struct FileGroup {
  std::string family;
  std::string folder;  // This and `default_name` are empty for named files.
  std::string default_name;
  std::vector<const FileSpan*> files;
  Optional<WallTime> begin;
  Optional<WallTime> end;

  const FileSpan& front() const { return *files.front(); }
  bool has(bool FileSpan::* property) const {
    return std::ranges::any_of(files, [&](const FileSpan* file) { return file->*property; });
  }
  bool only_safepoints() const { return has(&FileSpan::has_safepoints) && !has(&FileSpan::has_collections); }
  bool is_named() const { return front().file.is_named; }
  bool has_file_like(const FileGroup& other, bool (FileSpan::*is_like)(const FileSpan&) const) const {
    return std::ranges::any_of(files, [&](const FileSpan* file) { return (file->*is_like)(other.front()); });
  }

  void add(const FileSpan& file) {
    files.push_back(&file);
    // A file that continues a run may open with the stamp of a cycle that began in the file before.
    const auto first = file.starts_run || !file.first_pause_time ? file.first.time : file.first_pause_time;
    if (first && (!begin || first < begin)) begin = first;
    end = std::max(end, file.latest_time);
  }
};

std::vector<FileGroup> families_of(const std::vector<FileSpan>& files) {
  std::map<std::pair<std::string, std::string>, FileGroup> by_name;
  for (const FileSpan& file : files) {
    const std::string family = family_of_file(file.file.name);
    FileGroup& group = by_name[{family, file.replica}];
    group.family = family;
    if (!file.file.is_named) {
      group.folder = parent_of(family);
      group.default_name = tail::default_jvm_name(file_name_of(family));
      // The kubelet numbers the runs of a container, as in 0.log and 1.log.
      if (group.default_name.find_first_not_of("0123456789") == std::string::npos) group.default_name = "0";
    }
    group.add(file);
  }
  std::vector<FileGroup> families;
  families.reserve(by_name.size());
  for (auto& [name, group] : by_name) families.push_back(std::move(group));
  std::ranges::stable_sort(families, {}, [](const FileGroup& one) {
    return std::tuple(one.only_safepoints(), !one.begin, one.begin, !one.has(&FileSpan::starts_run));
  });
  return families;
}

// Returns how far apart the starts of the two JVMs lie, if their dates and uptimes show that.
Optional<Nanos> distance_of_starts(const FileGroup& jvm, const FileGroup& family) {
  Optional<Nanos> least;
  for (const FileSpan* file : jvm.files) {
    for (const Stamp& own : {file->first, file->last}) {
      for (const Stamp& other : {family.front().first, family.front().last}) {
        if (!own.time || !own.uptime || !other.time || !other.uptime) continue;
        const Nanos distance = std::abs(saturating_add(*own.time - *own.uptime, *other.uptime - *other.time));
        least = std::min(least.value_or(distance), distance);
      }
    }
  }
  return least;
}

// A JVM gets a family at this distance only if no other can have it.
constexpr Nanos kLastResort = kMaxQuantity;

Optional<Nanos> distance_as_safepoint_log(const FileGroup& jvm, const FileGroup& family) {
  const auto distance = distance_of_starts(jvm, family);
  if (distance > kMinute && !family.is_named()) return std::nullopt;
  return distance.value_or(kLastResort);
}

// Returns nothing if the two overlap in time.
Optional<Nanos> gap_between(const FileGroup& jvm, const FileGroup& family) {
  const Nanos gap = *family.begin - *jvm.end;
  // The cut between two files may go through a collection.
  return gap >= (family.has(&FileSpan::starts_run) ? 0 : -kSecond) ? Optional<Nanos>(std::abs(gap)) : std::nullopt;
}

Optional<Nanos> distance_as_later_part(const FileGroup& jvm, const FileGroup& family) {
  if (!jvm.end || !family.begin) {
    return family.is_named() || !family.has(&FileSpan::has_collections) ? Optional<Nanos>(kLastResort) : std::nullopt;
  }
  // Rotation may have left no overlap of two JVMs that ran at once, but the uptimes still show it.
  const Stamp& last = family.front().last;
  const bool ran_before = last.time && last.uptime && *last.time - *last.uptime < *jvm.end - kMinute;
  if (!family.is_named() && ran_before && distance_of_starts(jvm, family).value_or(kLastResort) > kMinute) {
    return std::nullopt;
  }
  return gap_between(jvm, family);
}

// logrotate may have moved the earlier files of a run to another folder.
bool continues_run_elsewhere(const FileGroup& jvm, const FileGroup& family) {
  const bool is_nested = jvm.folder.starts_with(family.folder + '/') || family.folder == ".";
  return is_nested && jvm.default_name == family.default_name && jvm.end && family.begin &&
         !family.has(&FileSpan::starts_run) && distance_of_starts(jvm, family).value_or(kLastResort) < kSecond;
}

// Returns nothing if the family cannot be this JVM's. The JVM with the least distance gets it.
Optional<Nanos> distance_between(const FileGroup& jvm, const FileGroup& family) {
  if (jvm.front().replica != family.front().replica) return std::nullopt;
  if (jvm.folder != family.folder)
    return continues_run_elsewhere(jvm, family) ? gap_between(jvm, family) : std::nullopt;
  if (family.only_safepoints() && !jvm.only_safepoints()) return distance_as_safepoint_log(jvm, family);
  if (jvm.has_file_like(family, &FileSpan::has_same_events)) return 0;
  return jvm.default_name == family.default_name ? distance_as_later_part(jvm, family) : std::nullopt;
}

// Names alone cannot decide these two cases, so the user is told how they were taken.
void report_doubts(const std::vector<FileGroup>& jvms) {
  for (auto jvm = jvms.begin(); jvm != jvms.end(); ++jvm) {
    const auto twin = std::find_if(jvms.begin(), jvm, [&](const FileGroup& other) {
      return other.front().replica == jvm->front().replica &&
             other.has_file_like(*jvm, &FileSpan::has_same_first_pause);
    });
    if (twin != jvm) {
      log::complain(fmt::format("{} and {} begin with the same pause, and may be copies; they are shown as two JVMs",
                                twin->family, jvm->family));
    }
    const auto stranger = std::ranges::find_if(jvm->files, [&](const FileSpan* file) {
      return file->file.is_named && file->starts_run && parent_of(file->file.name) != parent_of(jvm->family);
    });
    if (stranger != jvm->files.end()) {
      log::complain(fmt::format("{} and {} are read as runs of one JVM; name their folders to keep them apart",
                                jvm->family, (*stranger)->file.name));
    }
  }
}

std::vector<FileGroup> joined(std::vector<FileGroup> families) {
  std::vector<FileGroup> jvms;
  for (FileGroup& family : families) {
    FileGroup* closest = nullptr;
    Optional<Nanos> least;
    for (FileGroup& jvm : jvms) {
      const auto distance = distance_between(jvm, family);
      if (!distance || (least && least <= distance)) continue;
      least = distance;
      closest = &jvm;
    }
    if (closest != nullptr) {
      for (const FileSpan* file : family.files) closest->add(*file);
      if (closest->folder != family.folder)
        std::tie(closest->family, closest->folder) = std::tie(family.family, family.folder);
    } else if (jvms.size() < kMaxJvmsInInput) {
      jvms.push_back(std::move(family));
    } else {
      throw std::runtime_error(fmt::format("the input is refused: it has more than {} JVMs", kMaxJvmsInInput));
    }
  }
  return jvms;
}

std::size_t length_of_shared_folders(const std::vector<FileGroup>& jvms) {
  std::string_view shared = jvms.front().family;
  for (const FileGroup& jvm : jvms) shared = {shared.begin(), std::ranges::mismatch(shared, jvm.family).in1};
  return shared.rfind('/') + 1;
}

JvmLogs logs_of(FileGroup& group, const std::string& name) {
  JvmLogs jvm{.name = printable(name)};
  if (group.has(&FileSpan::has_other_replicas)) jvm.replica = group.front().replica;
  std::ranges::sort(group.files, {}, &FileSpan::number);
  std::vector<FileSpan> spans;
  for (const FileSpan* file : group.files) {
    spans.push_back(*file);
    jvm.files.push_back(file->file.name);
  }
  jvm.order = order_files(spans);
  return jvm;
}

}  // namespace

std::vector<JvmLogs> group_into_jvms(const std::vector<FileSpan>& files) {
  std::vector<FileGroup> groups = joined(families_of(files));
  if (groups.empty()) return {};
  report_doubts(groups);
  std::ranges::stable_sort(groups, {}, [](const FileGroup& one) { return std::tie(one.family, one.front().replica); });
  const std::size_t shared = length_of_shared_folders(groups);
  const bool is_one_family = groups.front().family == groups.back().family;
  std::vector<JvmLogs> jvms;
  std::map<std::string, int> uses;
  for (FileGroup& group : groups) {
    const std::string replica = group.front().replica;
    std::string name = group.family.substr(shared);
    if (!replica.empty()) name = is_one_family ? replica : fmt::format("{}:{}", name, replica);
    if (const int use = ++uses[printable(name)]; use > 1) name += fmt::format(" ({})", use);
    jvms.push_back(logs_of(group, name));
  }
  return jvms;
}

}  // namespace gctail
