#include "parsers/tag.h"

#include <gtest/gtest.h>

namespace gctail {
namespace {

TEST(Tag, FindsAttributesInAnyOrderAndByWholeName) {
  Tag tag(R"(  <gc-op contextid="4" id="7" name="id=>" timems="1,500" />)");
  EXPECT_EQ(tag.name(), "gc-op");
  EXPECT_EQ(tag.milliseconds("timems"), 1'500'000);
  EXPECT_EQ(tag.integer("id"), 7);
  EXPECT_EQ(tag.integer("contextid"), 4);
  EXPECT_EQ(tag.attribute("ms"), std::nullopt);
}

TEST(Tag, RefusesValuesThatAreCutOrNotNumbers) {
  Tag tag(R"(<mem free="12x" percent="-1" count="99999999999999999999" total="5368)");
  for (const auto* name : {"free", "percent", "count", "total"}) EXPECT_EQ(tag.integer(name), std::nullopt) << name;
}

TEST(Tag, TellsTagsFromText) {
  EXPECT_TRUE(Tag("</af>").closing());
  EXPECT_FALSE(Tag("<af />").has_attributes());
  EXPECT_TRUE(Tag(" \t").blank());
  EXPECT_EQ(Tag("a <b>").name(), "");
  EXPECT_EQ(Tag("<").name(), "");
}

}  // namespace
}  // namespace gctail
