// Every release opens the checkpoints of all earlier ones. tests/fixtures/checkpoint/ has a sample of each version.
#include <gtest/gtest.h>

#include <boost/json/parse.hpp>
#include <fstream>
#include <sstream>

#include "agent/checkpoint/migrations/migrations.h"
#include "support/whole_checkpoint.h"

namespace gctail {
namespace {

// What a parser's saved state says in the names of this release.
boost::json::value migrated_parser(const boost::json::object& stream) {
  boost::json::value json = stream.at("parser");
  boost::json::object& parser = json.as_object();
  Format format = Format::unknown;
  std::size_t version = 1;
  checkpoint::Loader load(parser, nullptr);
  load("format", format);
  load("version", version);
  for (const auto migrate : checkpoint::migrations_of(format).subspan(version - 1)) {
    migrate(parser["state"].as_object(), stream);
  }
  parser.erase("version");
  return json;
}

// A later release may add members. It may not drop or change one, except inside a parser and by a migration.
void expect_kept(const boost::json::value& sample, const boost::json::value& saved, const std::string& where) {
  if (sample.is_object() && saved.is_object()) {
    for (const auto& member : sample.get_object()) {
      const boost::json::value* kept = saved.get_object().if_contains(member.key());
      ASSERT_NE(kept, nullptr) << where << '.' << member.key() << " is dropped";
      expect_kept(member.key() == "parser" ? migrated_parser(sample.get_object()) : member.value(), *kept,
                  where + '.' + std::string(member.key()));
    }
  } else if (sample.is_array() && saved.is_array()) {
    ASSERT_GE(saved.get_array().size(), sample.get_array().size()) << where;
    for (std::size_t i = 0; i < sample.get_array().size(); ++i) expect_kept(sample.at(i), saved.at(i), where);
  } else {
    EXPECT_TRUE(sample == saved) << where << " is changed";
  }
}

TEST(ReleasedCheckpoint, Version1OpensWhole) {
  std::stringstream sample;
  sample << std::ifstream(GCTAIL_FIXTURES "/checkpoint/version-1.jsonl").rdbuf();
  const FleetRecord fleet = checkpoint::decode(sample.str());
  ASSERT_EQ(fleet.jvms.size(), 14) << "every format and every HotSpot collector";
  ASSERT_FALSE(fleet.dormant.empty());

  std::stringstream saved(checkpoint::encode(fleet));
  for (std::string header; std::istream * text : {&sample, &saved}) std::getline(*text, header);
  for (std::string line, again; std::getline(sample, line) && line.find("crc32") != 2;) {
    ASSERT_TRUE(std::getline(saved, again));
    expect_kept(boost::json::parse(line), boost::json::parse(again), "");
  }
}

}  // namespace
}  // namespace gctail
