#include "base/path_grammar.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace gctail {
namespace {

// Shows text as it is, and any other piece as <kind:value>.
std::string describe(const std::vector<PathPiece>& pieces) {
  constexpr const char* kKinds[] = {"text", "any", "one_of", "capture", "token", "sequence"};
  std::string text;
  for (const PathPiece& piece : pieces) {
    const char* kind = kKinds[static_cast<std::size_t>(piece.kind)];
    text += piece.kind == PieceKind::text ? piece.value : fmt::format("<{}:{}>", kind, piece.value);
  }
  return text;
}

TEST(PathGrammar, KnowsEachKindOfPiece) {
  EXPECT_EQ(describe(parse_path("/{app}/*?[!a]")), "/<capture:app>/<any:><one_of:?><one_of:[!a]>");
  EXPECT_EQ(describe(parse_path("%jobid.%p.%Y.%seq#")),
            "<token:anything>.<token:number>.<token:9999>.<sequence:%seq><sequence:#>");
}

TEST(PathGrammar, ABackslashMakesTheNextCharacterText) {
  EXPECT_EQ(describe(parse_path(R"(\{a}\{b\}\*\[c]\%p)")), "{a}{b}*[c]%p");
  EXPECT_EQ(describe(parse_path(R"(\\{a})")), R"(\<capture:a>)");
  EXPECT_FALSE(has_capture(R"(\{a}[{b}])"));
  EXPECT_FALSE(has_wildcard(R"(\*\?\[a])"));
}

TEST(PathGrammar, WhatOpensNothingIsText) {
  for (const char* path : {"{", "{}", "{1}", "{a-b}", "a}", "[]", "100%", "a\\", "[a/b]", "{a/b}", "a\\/b"}) {
    EXPECT_EQ(describe(parse_path(path)), path);
  }
}

TEST(PathGrammar, AnEscapedTextParsesAsItself) {
  const std::string text = R"(/a[1]/{b} %p\*?})";
  EXPECT_EQ(describe(parse_path(escaped(text))), text);
}

TEST(PathGrammar, ANameHoldsOnlyTextAndCaptures) {
  EXPECT_EQ(describe(parse_name(R"(*%p\a[{host}])", "/{host}")), R"(*%p\a[<capture:host>])");
  EXPECT_EQ(describe(parse_name(R"(\{a}\{host\})", "/{host}")), "{a}{host}");
  EXPECT_EQ(describe(parse_name(R"(CORP\{host})", "/{host}")), R"(CORP\<capture:host>)");
}

}  // namespace
}  // namespace gctail
