#include "config/text.h"

#include <gtest/gtest.h>

namespace gctail::config {
namespace {

using namespace std::string_view_literals;

TEST(Text, NormalisesWhatEditorsSave) {
  EXPECT_EQ(normalise("\xEF\xBB\xBFx\r\ny\rz\n"), "x\ny\nz\n");
  EXPECT_EQ(normalise("\xFF\xFEx\0\xE9\0\r\0\n\0\x3D\xD8\x00\xDE"sv), "xé\n\U0001F600");
  EXPECT_EQ(normalise("\xFE\xFF\0x\x20\xAC"sv), "x€");
}

TEST(Text, ReplacesWhatATerminalOrPrometheusWouldTripOn) {
  EXPECT_EQ(printable("é€\U0001F600"), "é€\U0001F600");
  EXPECT_EQ(printable("\x1B[2J \xC2\x9B \xC0\xAF \xED\xA0\x80 \xF4\x90\x80\x80 \xE2\x82"), "?[2J ?? ?? ??? ???? ??");
}

TEST(Text, PutsTheCaretUnderTheCharacter) {
  EXPECT_EQ(excerpt("é: x", 4), "  é: x\n     ^");
  const std::string reach(80, 'a');
  EXPECT_EQ(excerpt(std::string(1000, 'a'), 500), "  ..." + reach + reach + "...\n" + std::string(85, ' ') + '^');
}

}  // namespace
}  // namespace gctail::config
