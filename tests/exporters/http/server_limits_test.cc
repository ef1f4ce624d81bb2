// These tests have clients that are slow, stalled or too many.
#include <gtest/gtest.h>

#include <algorithm>
#include <list>

#include "exporters/http/loopback.h"
#include "support/descriptor_limit.h"

namespace gctail::http {
namespace {

using namespace std::chrono_literals;

// Returns once the server has dealt with all that was sent before. A refusal does not wait for memory.
void catch_up(const RunningServer& server) {
  TestClient client(server);
  client.send("DELETE / HTTP/1.1\r\n\r\n");
  ASSERT_EQ(client.receive().status, 405);
}

TEST(ServerLimits, SilentTricklingAndIdleClientsTimeOut) {
  RunningServer server({.request_timeout = 50ms});
  TestClient silent(server);
  TestClient trickling(server);
  TestClient served(server);
  trickling.send("GET /");
  EXPECT_EQ(served.get("/").status, 200);
  catch_up(server);

  server.clock.step(49ms);
  trickling.send("a");
  catch_up(server);
  EXPECT_FALSE(silent.has_input() || trickling.has_input());
  server.clock.step(1ms);
  EXPECT_TRUE(silent.ends());
  EXPECT_TRUE(trickling.ends());

  EXPECT_EQ(served.get("/").status, 200);
  catch_up(server);
  server.clock.step(30 * 50ms);
  EXPECT_TRUE(served.ends());
}

TEST(ServerLimits, AStalledReaderTimesOut) {
  RunningServer server({.request_timeout = 50ms});
  TestClient stalled(server);
  stalled.ask("/huge");
  ASSERT_TRUE(eventually([&] { return stalled.has_input(); }));
  server.clock.step(50ms);
  EXPECT_TRUE(eventually([&] { return !stalled.send("\n"); }));
  EXPECT_LT(stalled.receive().body.size(), kHugeBody);
}

TEST(ServerLimits, AScrapeReplacesTheIdlestConnection) {
  RunningServer server({.request_timeout = 1h, .max_connections = 3});
  TestClient oldest(server);
  TestClient idlest(server);
  idlest.send("GET /never");
  TestClient third(server);
  EXPECT_EQ(third.get("/").status, 200);
  server.clock.step(1ms);
  EXPECT_EQ(oldest.get("/").status, 200);
  EXPECT_EQ(TestClient(server).get("/").status, 200);
  EXPECT_TRUE(idlest.ends());
  EXPECT_EQ(oldest.get("/").status, 200);
  EXPECT_EQ(third.get("/").status, 200);
  EXPECT_TRUE(server.warnings().starts_with("too many connections"));
}

TEST(ServerLimits, StalledReadersDoNotMultiplyMemoryOrBlockAScrape) {
  RunningServer server;
  std::list<TestClient> stalled;
  for (int i = 0; i < 40; ++i) stalled.emplace_back(server).ask("/huge");
  ASSERT_TRUE(eventually([&] { return std::ranges::count_if(stalled, &TestClient::has_input) == 2; }));
  EXPECT_EQ(TestClient(server).get("/quick").body, "quick");
  EXPECT_EQ(server.handled, 2);

  server.clock.step(1ms);
  TestClient scraper(server);
  scraper.ask("/count");
  catch_up(server);
  EXPECT_FALSE(scraper.has_input());
  EXPECT_TRUE(eventually([&] {
    server.clock.step(1s);
    return !stalled.front().send("\n");
  }));
  EXPECT_EQ(scraper.receive().body, "3");
  EXPECT_LT(stalled.front().receive().body.size(), kHugeBody);
}

TEST(ServerLimits, RequestsThatWaitForMemoryDoNotHoldUpAStop) {
  RunningServer server;
  std::list<TestClient> stalled;
  for (int i = 0; i < 20; ++i) stalled.emplace_back(server).ask("/huge");
  ASSERT_TRUE(eventually([&] { return std::ranges::count_if(stalled, &TestClient::has_input) == 2; }));
  catch_up(server);
  server.clock.step(1ms);
  TestClient stopper(server);
  stopper.ask("/stop");
  catch_up(server);
  stalled.pop_front();
  EXPECT_EQ(stopper.receive().status, 200);
  EXPECT_TRUE(stalled.back().ends());
  stalled.clear();
  EXPECT_TRUE(eventually([&] { return server.finished.load(); }));
  EXPECT_EQ(server.handled, 3);
}

TEST(ServerLimits, TheHandlerHasOneRequestAtATimeAndTheOldestIsNext) {
  RunningServer server;
  TestClient first(server);
  first.ask("/later");
  ASSERT_TRUE(eventually([&] { return server.handled == 1; }));
  std::list<TestClient> waiting;
  for (int i = 0; i < 3; ++i) {
    server.clock.step(1ms);
    waiting.emplace_back(server).ask("/count");
    catch_up(server);
  }
  EXPECT_EQ(TestClient(server).get("/quick").body, "quick");
  EXPECT_EQ(server.handled, 1);

  server.take_held()({.body = "at last"});
  EXPECT_EQ(first.receive().body, "at last");
  int count = 1;
  for (TestClient& client : waiting) EXPECT_EQ(client.receive().body, std::to_string(++count));
}

TEST(ServerLimits, NothingIsRenderedForClientsThatHangUpWhileTheyWait) {
  RunningServer server;
  TestClient(server).ask("/later");
  ASSERT_TRUE(eventually([&] { return server.handled == 1; }));
  for (int i = 0; i < 30; ++i) TestClient(server).ask("/huge");
  catch_up(server);
  server.take_held()({});
  EXPECT_EQ(TestClient(server).get("/count").body, "2");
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
  {
    const test::DescriptorLimit none(3);
    client.connect(server);
    eventually([&] { return !server.warnings().empty(); });
  }
  EXPECT_EQ(client.get("/").status, 200);
  EXPECT_EQ(server.warnings(), "cannot accept a connection: Too many open files\n");
}

}  // namespace
}  // namespace gctail::http
