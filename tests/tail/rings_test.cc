// Tests the Follower against the JVMs' own rotation.
#include "tail/support.h"

namespace gctail::tail {
namespace {

class Rings : public FollowerTest {
 protected:
  static std::string jdk8_name(int index) { return "gc.log." + std::to_string(index); }

  void rotate_jdk8(int file_count) {
    const std::string old_name = jdk8_name(rotations % file_count);
    const std::string new_name = jdk8_name(++rotations % file_count);
    rename(old_name + ".current", old_name);
    write(new_name + ".current", "");
    remove(new_name);
  }

  void stall(int rotation_count, int file_count) {
    for (int i = 0; i < rotation_count; ++i) {
      append("gc.log", next(2));
      rotate(file_count);
    }
    append("gc.log", next());
  }
};

class RingSizes : public Rings, public ::testing::WithParamInterface<int> {};

TEST_P(RingSizes, FastRotationWithWrap) {
  write("gc.log", "");
  follow();
  for (int i = 0; i < GetParam() + 12; ++i) {
    stall(1, GetParam());
    drain();
  }
  expect_exact();
  EXPECT_LE(saved.finished_files.size(), static_cast<std::size_t>(GetParam()) + 5);
}
INSTANTIATE_TEST_SUITE_P(FileCount, RingSizes, ::testing::Values(1, 3, 11, 101));

TEST_F(Rings, CatchesUpInOrderAfterAStall) {
  write("gc.log", next());
  follow();
  for (int round = 0; round < 4; ++round) {
    drain();
    stall(4, 5);
  }
  expect_exact();
  EXPECT_EQ(out.seams, 16);
}

TEST_F(Rings, CatchesUpInOrderAfterBeingDown) {
  write("gc.log", next());
  follow();
  for (int round = 0; round < 4; ++round) {
    drain();
    stop();
    stall(4, 5);
    resume();
    EXPECT_GT(follower->status().lag_bytes, 0);
  }
  expect_exact();
}

TEST_F(Rings, ReportsAStallLongerThanTheRing) {
  write("gc.log", next());
  follow();
  drain();
  append("gc.log", next());
  set_modified("gc.log", clock.wall() - 60 * kSecond);
  rotate(2);
  append("gc.log", unexpected());
  rotate(2);
  stall(2, 2);
  drain();
  EXPECT_EQ(out.lines, expected);
  EXPECT_EQ(out.losses, 1);
}

TEST_F(Rings, ReportsBytesThatWereSeenAndThenDeleted) {
  write("gc.log", next() + unexpected());
  follow();
  while (out.lines.empty()) follower->poll(1, out);
  stop();
  remove("gc.log");
  write("gc.log", next());
  resume();
  drain();
  EXPECT_EQ(out.lines, expected);
  EXPECT_EQ(out.losses, 1);
}

TEST_F(Rings, WaitsOutTheMomentWithoutALiveFile) {
  write("gc.log", next());
  follow();
  drain();
  rename("gc.log", "gc.log.0");
  drain();
  EXPECT_TRUE(follower->status().readable);
  write("gc.log", next());
  expect_exact();
}

TEST_F(Rings, ClockSteppedBackAndEqualTimes) {
  write("gc.log", unexpected());
  stall(3, 5);
  expected.clear();
  follow("gc.log", Start::skip_history);
  drain();
  for (const WallTime step : {-3600 * kSecond, WallTime{0}}) {
    const int first = rotations;
    stall(4, 5);
    for (int i = 0; i < 4; ++i) set_modified(jdk8_name((first + i) % 5), 1'000'000 * kSecond + i * step);
    set_modified("gc.log", kSecond);
    expect_exact();
  }
}

TEST_F(Rings, Jdk8RingWraps) {
  write("gc.log.0.current", next());
  follow();
  for (int i = 0; i < 12; ++i) {
    rotate_jdk8(3);
    append(jdk8_name(rotations % 3) + ".current", next(2));
    if (i % 2 == 0) drain();
    if (i % 5 == 0) restart();
  }
  expect_exact();
}

TEST_F(Rings, Jdk8RestartLeavesAStaleCurrentFile) {
  write("gc.log.0.current", next());
  follow();
  for (int run = 0; run < 3; ++run) {
    rotations = 0;
    drain();
    rotate_jdk8(3);
    append("gc.log.1.current", next());
    drain();
    write("gc.log.0.current", next(2));
    drain();
    write("gc.log.0.current", next(3));
  }
  expect_exact();
}

TEST_F(Rings, Jdk8SingleFileOverwriteIsReportedAndNotCountedTwice) {
  const OpenWriter jvm(path("gc.log"), O_TRUNC);
  jvm.write(next(20));
  follow();
  drain();
  jvm.seek(0);
  jvm.write("File  gc.log rotated at 2026-03-01 10:15:00\n" + unexpected());
  rescan();
  rescan();
  EXPECT_EQ(out.lines, expected);
  EXPECT_EQ(out.losses, 1);
  EXPECT_FALSE(follower->status().readable);
  EXPECT_EQ(follower->status().problem,
            "cannot follow " + family + ": the JVM overwrites it in place; set -XX:NumberOfGCLogFiles to 2 or more");
  write("gc.log", next());
  out.losses = 0;
  expect_exact();
}

class OpenJ9Rings : public FollowerTest, public ::testing::WithParamInterface<std::pair<const char*, const char*>> {
 protected:
  static std::string slot(int index) {
    std::string name = GetParam().second;
    return name.replace(name.find('N'), 1, std::to_string(index % 3 + 1));
  }
};

TEST_P(OpenJ9Rings, StartInAMiddleSlotAndTruncateInPlace) {
  for (int i = 2; i < 5; ++i) {
    write(slot(i), unexpected(3));
    set_modified(slot(i), i * kSecond);
  }
  follow(GetParam().first, Start::skip_history);
  append(slot(4), next());
  for (int i = 5; i < 16; ++i) {
    write(slot(i), next(2 + i % 4));
    if (i % 2 == 0) drain();
    if (i % 4 == 0) restart();
  }
  expect_exact();
}

TEST_P(OpenJ9Rings, ReportsALap) {
  write(slot(0), next());
  follow(GetParam().first);
  drain();
  append(slot(0), unexpected());
  for (int i = 1; i <= 3; ++i) {
    write(slot(i), next(3));
    set_modified(slot(i), clock.wall() + i * kSecond);
  }
  drain();
  EXPECT_EQ(out.lines, expected);
  EXPECT_EQ(out.losses, 1);
}
INSTANTIATE_TEST_SUITE_P(Names, OpenJ9Rings,
                         ::testing::Values(std::pair("gc.xml", "gc.xml.00N"), std::pair("v.%seq.log", "v.00N.log"),
                                           std::pair("v#", "v00N")));

}  // namespace
}  // namespace gctail::tail
