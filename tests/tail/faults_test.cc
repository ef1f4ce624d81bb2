// Tests the Follower with files that cannot be opened or read, and with a saved state that makes no sense.
#include <sys/fsuid.h>

#include "support/descriptor_limit.h"
#include "tail/support.h"

namespace {
std::vector<int> read_errors;  // Each call of pread takes its errno from the back. A 0 lets it succeed.
}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): The linker's --wrap dictates these names.
extern "C" ssize_t __real_pread(int fd, void* buffer, size_t size, off_t offset);
extern "C" ssize_t __wrap_pread(int fd, void* buffer, size_t size, off_t offset) {
  int error = 0;
  if (!read_errors.empty()) {
    error = read_errors.back();
    read_errors.pop_back();
  }
  if (error == 0) {
    const ssize_t count = __real_pread(fd, buffer, size, offset);
    gctail::tail::bytes_read_from_files += count;
    return count;
  }
  errno = error;
  return -1;
}
// NOLINTEND(bugprone-reserved-identifier)

namespace gctail::tail {
namespace {

// While one of these exists, file permissions apply even if the test runs as root.
struct Unprivileged {
  Unprivileged() { setfsuid(65534); }
  ~Unprivileged() { setfsuid(geteuid()); }
};

TEST_F(FollowerTest, PermissionDeniedAfterRotationIsRetried) {
  chmod(root().c_str(), 0755);
  write("gc.log", next());
  follow();
  drain();
  rotate();
  append("gc.log", next());
  chmod(family.c_str(), 0);
  {
    const Unprivileged user;
    drain();
    drain();
  }
  EXPECT_EQ(follower->status().problem, "cannot open " + family + ": Permission denied");
  EXPECT_FALSE(follower->status().readable);
  chmod(family.c_str(), 0644);
  expect_exact();
}

TEST_F(FollowerTest, HistoryUnreadableAtStartIsStillHistory) {
  write("gc.log", "");
  for (const std::string& closed : {path("gc.log"), root()}) {
    append("gc.log", unexpected(2));
    chmod(root().c_str(), 0755);
    chmod(closed.c_str(), 0);
    {
      const Unprivileged user;
      follow("gc.log", Start::skip_history);
      drain();
    }
    EXPECT_EQ(follower->status().problem, "cannot open " + family + ": Permission denied");
    chmod(closed.c_str(), 0755);
    drain();
    append("gc.log", next());
    expect_exact();
    EXPECT_FALSE(out.history.empty());
  }
}

TEST_F(FollowerTest, UnreadableArchiveHoldsUpTheRestOnlyForAWhile) {
  chmod(root().c_str(), 0755);
  write("gc.log", next());
  follow();
  drain();
  rotate();
  append("gc.log", unexpected());
  rotate();
  append("gc.log", next());
  chmod(path("gc.log.1").c_str(), 0);
  const Unprivileged user;
  drain();
  drain_after(options.linger - 1);
  EXPECT_EQ(out.lines, Lines{expected.front()});
  EXPECT_EQ(follower->status().problem, "cannot open " + path("gc.log.1") + ": Permission denied");
  drain_after(1);
  EXPECT_EQ(out.lines, expected);
  EXPECT_EQ(out.losses, 1);
}

TEST_F(FollowerTest, UnreadableOlddirIsReportedAndHoldsUpNothing) {
  chmod(root().c_str(), 0755);
  make_directory("old");
  chmod(path("old").c_str(), 0);
  options.archive_folder = "old";
  write("gc.log", next());
  {
    const Unprivileged user;
    follow();
    drain();
  }
  chmod(path("old").c_str(), 0755);
  EXPECT_EQ(out.lines, expected);
  EXPECT_EQ(follower->status().problem,
            "cannot list " + path("old") + ": Permission denied; the archives there are not read");
}

TEST_F(FollowerTest, InterruptedAndStaleReadsAreRetriedWhereverTheyFall) {
  write("gc.log", next(20));
  follow();
  for (const int error : {EINTR, ESTALE}) {
    for (std::size_t good_reads = 0; good_reads < 40; ++good_reads) {
      drain();
      append("gc.log", next(20));
      rotate();
      append("gc.log", next(20));
      if (good_reads % 2 == 1) stop();
      read_errors.assign(good_reads + 1, 0);
      read_errors.front() = error;
      if (!follower) resume();
      drain();
      read_errors.clear();
    }
  }
  expect_exact();
  EXPECT_EQ(out.side_lines, Lines{});
}

TEST_F(FollowerTest, LackOfDescriptorsIsRetried) {
  write("gc.log", next());
  follow();
  drain();
  rotate();
  append("gc.log", next());
  {
    const gctail::test::DescriptorLimit none(0);
    follower->poll(1000, out);
  }
  EXPECT_EQ(follower->status().problem, "cannot list " + root() + ": Too many open files");
  expect_exact();
}

TEST_F(FollowerTest, FifoDirectoryAndDeviceNeverBlock) {
  mkfifo(path("gc.log").c_str(), 0600);
  make_directory("gc.log.0");
  link("/dev/zero", "gc.log.1");
  follow();
  drain();
  EXPECT_EQ(follower->status().problem, "cannot follow " + family + ": it is not a regular file");
  remove("gc.log");
  write("gc.log", next());
  expect_exact();
}

TEST_F(FollowerTest, NonsenseInASavedStateIsHarmless) {
  write("gc.log", next(3));
  follow();
  drain();
  stop();
  const FollowerState good = saved;
  for (const std::int64_t value : {std::int64_t{-1}, INT64_MIN, INT64_MAX, std::int64_t{1} << 50}) {
    for (std::size_t i = 0; i < 6; ++i) {
      saved = good;
      StreamState& state = saved.streams[0];
      *std::array{&state.file.start, &state.file.offset, &state.file.born,
                  &state.size,       &state.modified,    &state.framing.held_bytes}[i] = value;
      resume();
      append("gc.log", next(2));
      drain();
      EXPECT_EQ(out.lines.back(), expected.back());
    }
  }
}

}  // namespace
}  // namespace gctail::tail
