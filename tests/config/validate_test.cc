#include <gtest/gtest.h>

#include "config/listen_address.h"
#include "config/loader.h"
#include "config/scratch_file.h"

namespace gctail::config {
namespace {

std::string error_validating(const Config& config) {
  return error_of([&] { validate(config); });
}

TEST(Argument, SplitsNameAndPath) {
  const std::map<std::string, Source> cases = {
      {"gc.log", {.path = "gc.log"}},
      {"-", {.path = "-"}},
      {"api=-", {.path = "-", .name = "api"}},
      {"api=a=b.log", {.path = "a=b.log", .name = "api"}},
      {"/logs/day=1/gc.log", {.path = "/logs/day=1/gc.log"}},
      {"{pod}=/{pod}/{jvm}/{__id}/*", {.path = "/{pod}/{jvm}/{__id}/*", .name = "{pod}"}},
  };
  for (const auto& [argument, source] : cases) EXPECT_TRUE(source_from_argument(argument) == source) << argument;
}

TEST(Argument, RefusesMistakes) {
  const Mistake mistakes[] = {
      {"", R"(source "": the path is empty)"},
      {"api=", R"(source "api=": the path is empty)"},
      {"=/a", R"(source "=/a": expected a name before =)"},
      {"a=~/b", R"(source "a=~/b": ~ is not expanded; write the path in full)"},
      {"/{a", R"(source "/{a": unbalanced braces; a capture is {label})"},
      {"/{a,b}", R"(source "/{a,b}": expected a label name between the braces, found "a,b")"},
      {"${HOME}/a", R"(source "${HOME}/a": environment variables are not expanded, found "${HOME}")"},
      {"/{le}", R"(source "/{le}": gctail sets the label "le" itself; choose another name)"},
      {"/{a}/{a}", R"(source "/{a}/{a}": {a} is captured twice; use * for one of them)"},
      {"\xFF=/a", R"(source "�=/a": name: expected UTF-8 text without control characters, found "�")"},
  };
  for (const Mistake& mistake : mistakes) {
    EXPECT_EQ(error_of([&] { source_from_argument(mistake.text); }), mistake.message);
  }
}

TEST(ListenAddress, IsNumeric) {
  const std::map<std::string, std::string> hosts = {
      {":80", ""}, {"127.0.0.1:80", "127.0.0.1"}, {"[::1]:80", "::1"}, {"localhost:80", "127.0.0.1"}};
  for (const auto& [text, host] : hosts) {
    const ListenAddress address = parse_listen_address(text);
    EXPECT_TRUE(address.host == host && address.port == 80) << text;
  }
  for (const char* text : {"", "80", ":", ":65536", ":-1", ":http", "::1:80", "[]:80", "1.2.3:80", "host.invalid:80"}) {
    EXPECT_NE(error_of([&] { parse_listen_address(text); }), "no error") << text;
  }
}

TEST(Validate, ChecksWhatFlagsCanSet) {
  const std::vector<Source> sources = {{.path = "/a"}};
  EXPECT_EQ(error_validating({.sources = sources}), "no error");
  EXPECT_TRUE(error_validating({}).starts_with("no GC log to follow"));
  EXPECT_TRUE(
      error_validating({.sources = sources, .web = {.listen_address = "80"}}).starts_with("web.listen_address"));
  EXPECT_TRUE(error_validating({.sources = sources, .web = {.telemetry_path = "m"}}).starts_with("web.telemetry_path"));
  EXPECT_EQ(error_validating({.sources = sources, .log = {.format = "xml"}}),
            R"(log.format: expected logfmt or json, found "xml")");
}

TEST(Validate, RefusesLabelsThatPrometheusWould) {
  const Labels wrong[] = {{{"1a", "x"}},
                          {{"a-b", "x"}},
                          {{"__a", "x"}},
                          {{"jvm", "x"}},
                          {{"a", "\xC3"}},
                          {{"a", ""}},
                          {{"a", std::string(1025, 'x')}}};
  for (const Labels& labels : wrong) {
    EXPECT_TRUE(error_validating({.sources = {{.path = "/a"}}, .labels = labels}).starts_with("labels: "));
  }
  EXPECT_EQ(error_validating({.sources = {{.path = "/{a}", .labels = {{"a", "x"}}}}}),
            R"(source "/{a}": labels: the label "a" is also a capture of the path)");
}

TEST(Validate, KeepsSourcesApart) {
  const Source first{.path = "/a", .name = "x"};
  const Source labelled{.path = "/b", .name = "x", .labels = {{"env", "prod"}}};
  EXPECT_EQ(error_validating({.sources = {first, labelled}}), "no error");
  EXPECT_EQ(error_validating({.sources = {first, labelled}, .labels = labelled.labels}),
            R"(the name "x" is already given to "/a" with the same labels)");
  EXPECT_EQ(error_validating({.sources = {first, {.path = "/{pod}", .name = "x"}}}), "no error");
  EXPECT_EQ(error_validating({.sources = {first, {.path = "/b", .safepoint_path = "/a"}}}),
            R"(the path "/a" is given twice)");
}

}  // namespace
}  // namespace gctail::config
