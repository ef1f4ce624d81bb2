#include "config/text.h"

#include <gtest/gtest.h>

#include "config/scratch_file.h"
#include "config/text_file.h"

namespace gctail::config {
namespace {

using namespace std::string_view_literals;

std::string read_back(std::string_view bytes) { return read_text_file(ScratchFile(bytes).path()); }

TEST(Text, NormalisesWhatEditorsSave) {
  EXPECT_EQ(read_back("\xEF\xBB\xBFx\r\ny\rz\n"), "x\ny\nz\n");
  EXPECT_EQ(read_back("\xFF\xFEx\0\xE9\0\r\0\n\0\x3D\xD8\x00\xDE"sv), "xé\n\U0001F600");
  EXPECT_EQ(read_back("\xFE\xFF\0x\x20\xAC"sv), "x€");
}

TEST(Text, RefusesBrokenUtf16) {
  for (const std::string_view bytes : {"\xFF\xFEx\0y"sv, "\xFF\xFEx\0\x3D\xD8"sv}) {
    EXPECT_EQ(error_loading(bytes, read_text_file), "FILE: starts as UTF-16, but is not valid UTF-16");
  }
}

TEST(Text, QuotesNothingThatATerminalWouldObey) {
  EXPECT_EQ(quote("é€\U0001F600"), "\"é€\U0001F600\"");
  EXPECT_EQ(quote("\x1B[2J \xC2\x9B \xE2\x82"), "\"\uFFFD[2J \uFFFD\uFFFD \uFFFD\uFFFD\"");
}

TEST(Text, PutsTheCaretUnderTheCharacter) {
  EXPECT_EQ(excerpt("é: x", 4), "  é: x\n     ^");
  const std::string reach(80, 'a');
  EXPECT_EQ(excerpt(std::string(1000, 'a'), 500), "  ..." + reach + reach + "...\n" + std::string(85, ' ') + '^');
}

}  // namespace
}  // namespace gctail::config
