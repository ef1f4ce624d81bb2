// Properties that hold for every log under tests/fixtures, whatever its format.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <filesystem>

#include "agent/checkpoint/format.h"
#include "agent/line_parser.h"
#include "exporters/events/event_json.h"
#include "tail/frame/framer.h"
#include "tail/frame/whole_file.h"

namespace gctail {
namespace {

constexpr std::size_t kLineLimit = 65536;

std::vector<std::string> fixture_logs() {
  std::vector<std::string> logs;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(GCTAIL_FIXTURES)) {
    const std::string name = entry.path().lexically_relative(GCTAIL_FIXTURES);
    if (name.ends_with(".log") || name.ends_with(".gz") || name.ends_with(".xml")) logs.push_back(name);
  }
  std::ranges::sort(logs);
  return logs;
}

struct LineList final : tail::LineSink {
  void on_line(std::string_view line) override { lines.emplace_back(line); }
  void on_dropped_line(std::string_view head) override { ADD_FAILURE() << "dropped: " << head; }
  std::vector<std::string> lines;
};

struct EventText final : tail::LineSink {
  void on_line(std::string_view line) override { on_lines({&line, 1}); }
  void on_lines(Lines lines) override { parse_lines(parser, lines, *sink); }
  void on_dropped_line(std::string_view head) override { drop_line(parser, head, *sink); }
  std::string finish() {
    parser.flush(*sink);
    return json;
  }

  std::string json;
  std::unique_ptr<EventSink> sink = make_json_sink(json);
  LogParser parser;
};

class EveryFixture : public testing::TestWithParam<std::string> {
 protected:
  static std::vector<std::string> read_lines() {
    auto file = std::get<tail::WholeFile>(tail::WholeFile::open(GCTAIL_FIXTURES "/" + GetParam(), kLineLimit));
    LineList list;
    while (file.read_some(list)) {
    }
    return list.lines;
  }

  std::string uninterrupted() const {
    EventText events;
    for (const std::string& line : lines) events.on_line(line);
    return events.finish();
  }

  std::vector<std::string> lines = read_lines();
};

TEST_P(EveryFixture, AnyCuttingIntoChunksGivesTheSameEvents) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  const std::string expected = uninterrupted();
  ASSERT_FALSE(expected.empty());

  const auto events_when_cut = [&](const std::vector<std::size_t>& sizes) {
    EventText events;
    tail::Framer framer(kLineLimit);
    for (std::size_t at = 0, turn = 0; at < text.size(); at += sizes[turn++ % sizes.size()]) {
      framer.feed(std::string_view(text).substr(at, sizes[turn % sizes.size()]), events);
      // The agent asks this after every read, and it must change nothing.
      events.parser.in_pause(framer.unfinished_line());
    }
    framer.finish(events);
    return events.finish();
  };
  EXPECT_TRUE(events_when_cut({1}) == expected) << "cut at every byte";
  const auto sizes = rc::gen::container<std::vector<std::size_t>>(50, rc::gen::inRange<std::size_t>(1, 400));
  for (std::uint64_t seed = 0; seed < 2; ++seed) {
    EXPECT_TRUE(events_when_cut(sizes(rc::Random(seed), rc::kNominalSize).value()) == expected) << "seed " << seed;
  }
}

TEST_P(EveryFixture, ACheckpointBetweenLinesChangesNoEvent) {
  // After every line of a short log; in a long one, a stride that falls on every kind of line in turn.
  const std::size_t stride = lines.size() / 250 | 1;
  EventText events;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    events.on_line(lines[i]);
    if (i % stride != 0) continue;
    checkpoint::Encoder encoder;
    encoder.add(JvmRecord{.logs = {{.streams = {{.parser = events.parser}}}}});
    events.parser = checkpoint::decode(std::move(encoder).finish()).jvms.at(0).logs.at(0).streams.at(0).parser;
  }
  EXPECT_TRUE(events.finish() == uninterrupted());
}

INSTANTIATE_TEST_SUITE_P(Logs, EveryFixture, testing::ValuesIn(fixture_logs()));

}  // namespace
}  // namespace gctail
