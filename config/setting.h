// Reads a YAML file strictly. Every accessor returns the value or throws an Error that points at it:
//
//   gctail.yml:4:15: metrics.max_window: expected a duration from 1s to 24h, found "2"
//       max_window: 2
//                   ^
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/config.h"
#include "config/yaml_tree.h"

namespace gctail::config {

class Setting;

// Errors never show the text of a file that holds secrets.
enum class Secrecy : std::uint8_t { none, holds_secrets };

// A key that a map may have, and what to do with its value.
struct KeyReader {
  std::string_view name;
  std::function<void(const Setting&)> read;
};

class Setting {
 public:
  // Returns the root of the file. An empty file reads as a map without keys.
  static Setting load(const std::string& path, Secrecy secrecy);

  bool is_map() const { return node_->kind == YamlKind::map; }
  const std::string& key() const { return key_->text; }  // Only an entry of a map has one.

  const std::string& text() const;
  bool boolean() const;
  std::size_t one_of(std::span<const std::string_view> words) const;  // Returns the index of the word.
  // The bounds are written as in the file, since the error quotes them.
  std::int64_t count(std::string_view lowest, std::string_view highest) const;
  std::int64_t size(std::string_view lowest, std::string_view highest) const;
  Duration duration(std::string_view lowest, std::string_view highest) const;

  std::vector<Setting> items() const;
  std::vector<Setting> entries() const;
  void read(const std::vector<KeyReader>& keys) const;  // Any other key is an error.

  // Runs a check that knows nothing of files, and points its Error at this value or at its key.
  void check(const std::function<void()>& rule) const;
  void check_key(const std::function<void()>& rule) const;

  [[noreturn]] void fail(const std::string& message) const;
  [[noreturn]] void fail_at_key(const std::string& message) const;
  [[noreturn]] void expected(const std::string& what) const;

 private:
  struct YamlFile;

  Setting(std::shared_ptr<const YamlFile> file, const YamlNode* node, const YamlNode* key, std::string name);

  [[noreturn]] void fail(YamlPosition position, const std::string& message) const;

  std::shared_ptr<const YamlFile> file_;
  const YamlNode* node_;
  const YamlNode* key_;  // A list's item has the key of the list, and the root has itself.
  std::string name_;     // An example is `sources[0].path`.
};

}  // namespace gctail::config
