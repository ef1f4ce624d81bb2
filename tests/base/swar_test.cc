#include "base/swar.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace gctail {
namespace {

TEST(Swar, SameBytesSeesADifferenceAtAnyPlaceOfAnySize) {
  for (std::size_t size = 0; size < 70; ++size) {
    // Buffers of the exact size, so that the sanitizer sees a read past either end.
    const std::vector<char> text(size, 'a');
    std::vector<char> other = text;
    EXPECT_TRUE(same_bytes(text.data(), other.data(), size)) << size;
    for (char& byte : other) {
      byte = 'b';
      EXPECT_FALSE(same_bytes(text.data(), other.data(), size)) << size << ' ' << &byte - other.data();
      byte = 'a';
    }
  }
}

TEST(Swar, AShortTextIsFilledUpWithZeros) {
  const std::string_view text = "\x01\x02\x03\x04\x05\x06\x07\x88\x09";
  Word expected = 0x8807060504030201;
  EXPECT_EQ(first_word(text), expected);
  for (std::size_t size = kWordSize; size-- > 0;) {
    expected &= ~(Word{0xFF} << 8 * size);
    EXPECT_EQ(first_word(text.substr(0, size)), expected) << size;
  }
}

TEST(Swar, DigitsEndAtAnyOtherByte) {
  for (std::size_t count = 1; count < kWordSize; ++count) {
    for (int byte = 0; byte < 256; ++byte) {
      if (byte >= '0' && byte <= '9') continue;
      std::string text = "90817269";
      text[count] = static_cast<char>(byte);
      const DigitWord digits(word_at(text.data()));
      ASSERT_EQ(digits.count(), count) << byte;
      ASSERT_EQ(digits.number(count), std::stoll(text.substr(0, count))) << byte;
    }
  }
  EXPECT_EQ(DigitWord(word_at("99999999")).number(kWordSize), 99'999'999);
}

}  // namespace
}  // namespace gctail
