// These tests keep the example and the manual in step with the loader.
#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "config/loader.h"
#include "config/scratch_file.h"
#include "config/text_file.h"

namespace gctail::config {
namespace {

constexpr const char* kExample = GCTAIL_SOURCE_DIR "/config/gctail.example.yml";

// Returns the keys that the loader lists when it meets an unknown one in this text.
std::vector<std::string> keys_offered_for(const std::string& text) {
  constexpr std::string_view kLead = "; expected ";
  std::string error = error_loading(text, load_file);
  error = error.substr(0, error.find('\n'));
  if (error.find("unknown key") == std::string::npos) return {};
  std::ranges::replace(error, ',', ' ');
  std::istringstream words(error.substr(error.find(kLead) + kLead.size()));
  std::vector<std::string> keys;
  for (std::string word; words >> word;) {
    if (word != "or") keys.push_back(word);
  }
  return keys;
}

std::vector<std::string> every_key() {
  std::vector<std::string> keys = keys_offered_for("sources: [{qqqqqqqq: 1}]");
  for (const std::string& top : keys_offered_for("qqqqqqqq: 1")) {
    const auto inner = keys_offered_for(top + ": {qqqqqqqq: 1}");
    if (inner.empty()) keys.push_back(top);
    for (const std::string& key : inner) keys.push_back(std::string(top).append(".").append(key));
  }
  return keys;
}

TEST(Documentation, TheExampleIsValidAndShowsTheDefaults) {
  Config example = load_file(kExample);
  validate(example);
  example.sources.clear();
  example.labels.clear();
  EXPECT_TRUE(example == Config());
}

TEST(Documentation, CoversEveryKey) {
  const std::string example = read_text_file(kExample);
  const std::string manual = read_text_file(GCTAIL_SOURCE_DIR "/docs/configuration.md");
  const auto keys = every_key();
  EXPECT_GT(keys.size(), 30U);
  for (const std::string& key : keys) {
    const std::string entry = key.substr(key.find('.') + 1) + ':';
    EXPECT_TRUE(example.find(' ' + entry) != std::string::npos || example.find('\n' + entry) != std::string::npos)
        << key;
    EXPECT_NE(manual.find("| `" + key + "` |"), std::string::npos) << key;
  }
}

}  // namespace
}  // namespace gctail::config
