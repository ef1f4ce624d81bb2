// Clients that are slow, stalled or too many.
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <list>

#include "exporters/http/loopback.h"

namespace gctail::http {
namespace {

using namespace std::chrono_literals;

TEST(ServerLimits, SilentTricklingAndIdleClientsTimeOut) {
  const RunningServer server({.request_timeout = 50ms});
  TestClient silent(server);
  TestClient served(server);
  served.ask("/");
  const TestClient trickling(server);
  trickling.send("GET /");
  EXPECT_TRUE(eventually([&] { return !trickling.send("a"); }));
  EXPECT_TRUE(silent.ends());
  served.receive();
  EXPECT_TRUE(served.ends());
}

TEST(ServerLimits, AStalledReaderTimesOut) {
  const RunningServer server({.request_timeout = 500ms});
  TestClient stalled(server);
  stalled.ask("/huge");
  EXPECT_TRUE(eventually([&] { return !stalled.send("\n"); }));
  EXPECT_LT(stalled.receive().body.size(), kHugeBody);
}

TEST(ServerLimits, AScrapeReplacesTheIdlestConnection) {
  RunningServer server({.request_timeout = 1h, .max_connections = 3});
  TestClient oldest(server);
  oldest.send("GET /never");
  TestClient second(server);
  TestClient third(server);
  EXPECT_EQ(TestClient(server).get("/").status, 200);
  EXPECT_TRUE(oldest.ends());
  EXPECT_EQ(second.get("/").status, 200);
  EXPECT_EQ(third.get("/").status, 200);
  EXPECT_TRUE(server.warnings().starts_with("too many connections"));
}

TEST(ServerLimits, StalledReadersDoNotMultiplyMemoryOrBlockAScrape) {
  const RunningServer server;
  std::list<TestClient> stalled;
  for (int i = 0; i < 40; ++i) stalled.emplace_back(server).ask("/huge");
  EXPECT_EQ(TestClient(server).get("/huge").body.size(), kHugeBody);
  EXPECT_LT(server.handled, 20);
  EXPECT_LT(stalled.front().receive().body.size(), kHugeBody);
}

TEST(ServerLimits, RequestsThatWaitForMemoryDoNotHoldUpAStop) {
  const RunningServer server;
  std::list<TestClient> stalled;
  for (int i = 0; i < 20; ++i) stalled.emplace_back(server).ask("/huge");
  EXPECT_EQ(TestClient(server).get("/stop").status, 200);
  const int handled = server.handled;
  stalled.clear();
  EXPECT_TRUE(eventually([&] { return server.finished.load(); }));
  EXPECT_EQ(server.handled, handled);
}

TEST(ServerLimits, ReadersThatKeepUpAllGetTheirTurn) {
  const RunningServer server;
  std::atomic<int> complete = 0;
  {
    std::jthread readers[5];
    for (std::jthread& reader : readers) {
      reader = std::jthread([&] { complete += TestClient(server).get("/huge").body.size() == kHugeBody ? 1 : 0; });
    }
  }
  EXPECT_EQ(complete, 5);
}

TEST(ServerLimits, AReaderThatVanishesRaisesNoSignal) {
  const RunningServer server;
  TestClient(server).ask("/huge");
  ASSERT_TRUE(eventually([&] { return server.handled == 1; }));
  EXPECT_EQ(TestClient(server).get("/").status, 200);
}

TEST(ServerLimits, AcceptsAgainAfterRunningOutOfDescriptors) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizers need descriptors of their own to check a virtual call";
#endif
  RunningServer server;
  TestClient client;
  rlimit usual{};
  ::getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit none{.rlim_cur = 3, .rlim_max = usual.rlim_max};
  ::setrlimit(RLIMIT_NOFILE, &none);
  client.connect(server);
  eventually([&] { return !server.warnings().empty(); });
  ::setrlimit(RLIMIT_NOFILE, &usual);
  EXPECT_EQ(client.get("/").status, 200);
  EXPECT_EQ(server.warnings(), "cannot accept a connection: Too many open files\n");
}

}  // namespace
}  // namespace gctail::http
