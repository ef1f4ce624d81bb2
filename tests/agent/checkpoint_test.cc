#include "agent/checkpoint/store.h"
#include "agent/fleet_fixture.h"
#include "config/error.h"

namespace gctail {
namespace {

std::string refusal_of(const std::string& text) {
  try {
    checkpoint::decode(text);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "accepted";
}

std::string checkpoint_of(const std::string& source_path) {
  checkpoint::Encoder encoder;
  encoder.add(SourceRecord{.path = source_path});
  return std::move(encoder).finish();
}

TEST(CheckpointFormat, KeepsAnyBytesOfAPath) {
  const std::string odd = "/logs/\"gc\"-%p\n\xFF\\.log";
  EXPECT_EQ(checkpoint::decode(checkpoint_of(odd)).sources.at(0).path, odd);
}

TEST(CheckpointFormat, SaysWhyItRefuses) {
  EXPECT_EQ(refusal_of(""), "it is empty");
  EXPECT_EQ(refusal_of(std::string(100, '\0')), "it does not start like a checkpoint");
  EXPECT_EQ(refusal_of("{\"gctail_checkpoint\":9}\n"), "it has format version 9, and this release reads up to 1");
  EXPECT_EQ(refusal_of("{\"gctail_checkpoint\":1}\n"), "it is cut short or its checksum is wrong");
}

TEST(CheckpointFormat, RefusesEveryCutAndEveryChangedByte) {
  const std::string whole = checkpoint_of("/logs/gc.log");
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 1;
    EXPECT_NE(refusal_of(changed), "accepted") << at;
    EXPECT_NE(refusal_of(whole.substr(0, at)), "accepted") << at;
  }
}

TEST(CheckpointFormat, PassesOverWhatALaterReleaseAdded) {
  const FleetRecord fleet = checkpoint::decode_records(
      R"({"novelty":{}})"
      "\n"
      R"({"jvm":{"novelty":1,"totals":{"restarts":3,"cycles":{"entries":[{"key":"x","total":1},{"key":"y","total":2}]}}}})"
      "\n");
  const Totals& totals = fleet.jvms.at(0).totals;
  EXPECT_EQ(totals.restarts, 3);
  ASSERT_EQ(std::distance(totals.cycles.begin(), totals.cycles.end()), 1);
  EXPECT_EQ(totals.cycles.begin()->key->name(), "other");
  EXPECT_EQ(totals.cycles.begin()->total, 3);
}

class CheckpointStore : public FolderTest {};

TEST_F(CheckpointStore, LoadsWhatItSaved) {
  EXPECT_TRUE(checkpoint::Store(path("a/b")).save(checkpoint_of("/x")));
  EXPECT_EQ(checkpoint::Store(path("a/b")).load().sources.at(0).path, "/x");
}

TEST_F(CheckpointStore, AdmitsOneAgent) {
  const checkpoint::Store first(path("state"));
  EXPECT_THROW(checkpoint::Store second(path("state")), config::Error);
}

TEST_F(CheckpointStore, MovesADamagedFileAside) {
  append("state/checkpoint.jsonl", "rubbish");
  checkpoint::Store store(path("state"));
  EXPECT_TRUE(store.load().sources.empty());
  EXPECT_EQ(store.failures(), 1);
  EXPECT_EQ(std::filesystem::file_size(path("state/checkpoint.jsonl.damaged")), 7);
}

TEST_F(CheckpointStore, RecoversWhenItsFolderCanBeMade) {
  append("state", "a file in the way");
  checkpoint::Store store(path("state"));
  EXPECT_FALSE(store.save(checkpoint_of("/x")));
  std::filesystem::remove(path("state"));
  EXPECT_TRUE(store.save(checkpoint_of("/x")));
  EXPECT_EQ(store.failures(), 1);
}

}  // namespace
}  // namespace gctail
