#include "model/term.h"

#include <gtest/gtest.h>

#include <string>

namespace gctail {
namespace {

TEST(Term, SpellingsShareOneTerm) {
  EXPECT_EQ(Cause::find("System"), Cause::find("System.gc()"));
  EXPECT_EQ(Cause::find("System")->name(), "system_gc");
}

TEST(Term, UnknownTextIsOther) {
  EXPECT_FALSE(Cause::find("A Cause From The Future"));
  EXPECT_FALSE(Cause::find(""));
  EXPECT_EQ(Cause::find_or_other("A Cause From The Future").name(), "other");
}

TEST(Term, CausesKnowTheirTrigger) {
  EXPECT_EQ(trigger_of(Cause::find("Allocation Failure")), Trigger::pressure);
  EXPECT_EQ(trigger_of(Cause::find("System.gc()")), Trigger::explicit_call);
  EXPECT_EQ(trigger_of(Cause::find("Metadata GC Threshold")), Trigger::metadata);
  EXPECT_EQ(trigger_of(Cause::find("Heap Dump Initiated GC")), Trigger::tool);
  EXPECT_EQ(trigger_of(Cause{}), Trigger::pressure);
  EXPECT_EQ(trigger_of(std::nullopt), Trigger::pressure);
}

TEST(Term, EveryNameIsFitForALabel) {
  for (const TermTable* table : {&cause_table(), &phase_table(), &pause_type_table(), &operation_table()}) {
    for (std::size_t id = 0; id < table->size(); ++id) {
      const std::string_view name = table->name(static_cast<std::uint16_t>(id));
      EXPECT_EQ(name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_"), std::string::npos) << name;
      EXPECT_EQ(table->find_name(name), id);
    }
  }
}

}  // namespace
}  // namespace gctail
