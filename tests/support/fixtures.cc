#include "support/fixtures.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "support/reading.h"
#include "tail/frame/whole_file.h"

namespace gctail::test {
namespace {

constexpr std::size_t kMaxLineBytes = 65536;

struct LineList final : tail::LineSink {
  void on_line(std::string_view line) override { lines.emplace_back(line); }
  void on_dropped_line(std::string_view head) override { throw std::runtime_error("dropped: " + std::string(head)); }

  std::vector<std::string> lines;
};

// "12K, 0.5 secs" becomes "00000000012K, 0,5 secs". Stamps keep their digits, and versions their dots.
std::string in_unusual_form(std::string_view line) {
  std::string changed;
  for (Cursor rest(line); !rest.done();) {
    const char* const start = rest.data();
    while (is_digit(rest.peek())) rest.advance(1);
    const std::string_view digits(start, rest.data());
    const bool is_size = rest.sees("K") || rest.sees("M") || rest.sees(" bytes");
    if (!digits.empty() && is_size && !changed.ends_with(',')) changed += "000000000";
    changed += digits;
    const bool is_fraction = !digits.empty() && rest.peek() == '.' && is_digit(rest.peek(1));
    if (!rest.done()) changed += is_fraction ? ',' : rest.peek();
    rest.advance(1);
  }
  const bool has_version = line.find("Version: ") != std::string_view::npos || line.starts_with("OpenJDK");
  return has_version ? std::string(line) : changed;
}

std::string unchanged(std::string_view line) { return std::string(line); }

std::string fault_with(const Fixture& fixture, void (*after_each_line)(Reading&),
                       std::string (*change)(std::string_view) = unchanged) {
  Reading plain;
  Reading disturbed;
  for (const std::string& line : fixture.lines) {
    if (plain.feed_line(line) != disturbed.feed_line(change(line)) || plain.in_pause() != disturbed.in_pause()) {
      return fixture.name + " differs at: " + line;
    }
    after_each_line(disturbed);
  }
  if (plain.flush().json() == disturbed.flush().json()) return "";
  const std::vector<std::string> expected = plain.events();
  const std::vector<std::string> found = disturbed.events();
  const auto [missing, surplus] = std::ranges::mismatch(expected, found);
  return fixture.name + ": expected " + (missing == expected.end() ? "no more" : *missing) + ", found " +
         (surplus == found.end() ? "no more" : *surplus);
}

}  // namespace

std::vector<std::string> read_lines(const std::string& path) {
  auto opened = tail::WholeFile::open(path, kMaxLineBytes);
  if (const auto* message = std::get_if<std::string>(&opened)) throw std::runtime_error(*message);
  LineList sink;
  while (std::get<tail::WholeFile>(opened).read_some(sink)) {
  }
  return sink.lines;
}

std::vector<Fixture> load_fixtures(std::string_view folder, std::string_view stem) {
  const std::filesystem::path root = std::filesystem::path(GCTAIL_FIXTURES) / folder;
  std::vector<Fixture> fixtures;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    const std::filesystem::path& path = entry.path();
    const bool is_log = entry.is_regular_file() && path.extension() != ".tsv" && path.extension() != ".md";
    if (is_log && path.filename().string().starts_with(stem)) {
      fixtures.push_back({path.lexically_relative(root).string(), read_lines(path.string())});
    }
  }
  if (fixtures.empty()) throw std::runtime_error("no such fixture in " + root.string());
  std::ranges::sort(fixtures, {}, &Fixture::name);
  return fixtures;
}

std::string restore_fault(const Fixture& fixture) {
  return fault_with(fixture, [](Reading& reading) { reading.restore(); });
}

std::string rotation_fault(const Fixture& fixture) {
  return fault_with(fixture, [](Reading& reading) { reading.cross(Seam::rotation); });
}

std::string unusual_form_fault(const Fixture& fixture) {
  return fault_with(fixture, [](Reading& /*reading*/) {}, in_unusual_form);
}

std::string memory_fault(const Memory& memory, Bytes slack) {
  const std::string place = " at GC id " + std::to_string(memory.at.gc_id.value_or(-1));
  for (const Area area : values_of<Area>()) {
    const Usage& usage = memory.areas[area];
    if (usage.after && usage.committed && *usage.after > *usage.committed) {
      return std::string(name_of(area)) + " uses more than is committed" + place;
    }
  }
  if (memory.allocated.value_or(0) < 0 || memory.promoted.value_or(0) < 0) return "a counter falls" + place;
  const auto after = [&](Area area) { return memory.areas[area].after; };
  if (!after(Area::heap) || !after(Area::young) || !after(Area::old)) return "";
  const Bytes sum =
      *after(Area::young) + *after(Area::old) + after(Area::humongous).value_or(0) + after(Area::archive).value_or(0);
  return std::abs(sum - *after(Area::heap)) <= slack ? "" : "the areas do not add up to the heap" + place;
}

}  // namespace gctail::test
