#include "exporters/http/passwords.h"

#include <crypt.h>
#include <gtest/gtest.h>

#include <list>

#include "config/scratch_file.h"
#include "exporters/http/loopback.h"

namespace gctail::http {
namespace {

const std::string kAnnRight = "Basic YW5uOnM6Y3JldA==";  // ann:s:cret
const std::string kAnnWrong = "Basic YW5uOndyb25n";      // ann:wrong

std::string bcrypt(const char* password, const std::string& prefix = "$2y$04$") {
  crypt_data scratch{};
  return ::crypt_rn(password, (prefix + "abcdefghijklmnopqrstuu").c_str(), &scratch, sizeof scratch);
}

std::string users_file(const std::string& hash) { return "basic_auth_users:\n  ann: " + hash + '\n'; }
std::string as_header(const std::string& value) { return "Authorization: " + value + "\r\n"; }

PasswordVerdict verdict_of(const std::shared_ptr<const PasswordCheck>& check) {
  eventually([&] { return check->verdict != PasswordVerdict::pending; });
  return check->verdict;
}

TEST(Passwords, GrantOnlyTheRightPasswordOfAKnownUser) {
  Passwords passwords;
  passwords.set_users({{"ann", bcrypt("s:cret")}, {"cy", bcrypt("other", "$2a$05$")}});
  const std::string wrong[] = {
      "",
      "Basic",
      "Basic !!!",
      "Bearer YW5uOnM6Y3JldA==",
      kAnnWrong,
      "Basic YW5u",              // ann
      "Basic YW5uOg==",          // ann:
      "Basic YW5uOnM6Y3JldAB4",  // ann:s:cret, NUL, x
      "Basic Y3k6czpjcmV0",      // cy:s:cret
      "Basic Ym9iOm90aGVy",      // bob:other, which matches the hash that stands in for unknown users
  };
  for (int round = 0; round < 2; ++round) {  // In the second round, the right password is remembered.
    for (const std::string& header : wrong) {
      EXPECT_TRUE(verdict_of(passwords.check(header, "peer")) == PasswordVerdict::denied) << header;
    }
    EXPECT_TRUE(verdict_of(passwords.check(kAnnRight, "peer")) == PasswordVerdict::granted);
  }
  EXPECT_TRUE(verdict_of(passwords.check("basic  Y3k6b3RoZXI", "peer")) == PasswordVerdict::granted);  // cy:other
}

TEST(Passwords, AnotherAddressGoesAheadOfAGuesser) {
  Passwords passwords;
  passwords.set_users({{"ann", bcrypt("s:cret", "$2b$09$")}});
  std::vector<std::shared_ptr<const PasswordCheck>> guesses(200);
  for (auto& guess : guesses) guess = passwords.check(kAnnWrong, "guesser");
  EXPECT_TRUE(verdict_of(passwords.check(kAnnRight, "scraper")) == PasswordVerdict::granted);
  EXPECT_TRUE(guesses.back()->verdict == PasswordVerdict::pending);
}

TEST(Passwords, GuessesDoNotHoldUpAKnownScraper) {
  const config::ScratchFile file(users_file(bcrypt("s:cret", "$2b$10$")));
  const RunningServer server({.web_config_file = file.path()});
  ASSERT_EQ(TestClient(server).get("/", as_header(kAnnRight)).status, 200);
  std::list<TestClient> guessers;
  for (int i = 0; i < 50; ++i) guessers.emplace_back(server).ask("/", as_header(kAnnWrong));
  EXPECT_EQ(TestClient(server).get("/", as_header(kAnnRight)).status, 200);
  EXPECT_FALSE(guessers.back().has_input());
  EXPECT_TRUE(guessers.front().receive().has("WWW-Authenticate: Basic realm=\"gctail\""));
  EXPECT_EQ(server.handled, 2);
}

TEST(Passwords, AChangedFileAppliesAtOnceAndABrokenOneOpensNothing) {
  const config::ScratchFile file(users_file(bcrypt("s:cret")));
  RunningServer server({.web_config_file = file.path()});
  TestClient client(server);
  EXPECT_EQ(client.get("/", as_header(kAnnRight)).status, 200);

  for (const char* broken : {"", "basic_auth_users: ["}) {
    file.write(broken);
    EXPECT_EQ(client.get("/").status, 401);
    EXPECT_EQ(client.get("/", as_header(kAnnRight)).status, 200);
  }
  EXPECT_TRUE(server.warnings().starts_with("keeping the previous web configuration: " + file.path()));

  file.write(users_file(bcrypt("wrong")) + "http_server_config: {headers: {X-Frame-Options: deny}}");
  EXPECT_EQ(client.get("/", as_header(kAnnRight)).status, 401);
  const Answer answer = client.get("/", as_header(kAnnWrong));
  EXPECT_TRUE(answer.status == 200 && answer.has("X-Frame-Options: deny"));
}

}  // namespace
}  // namespace gctail::http
