// Strict reading of a YAML file. Every accessor gives the value or throws an Error that points at it:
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

// Whether errors may show the file's text.
enum class Secrecy : std::uint8_t { none, holds_secrets };

// A key that a map may have, and what to do with its value.
struct Key {
  std::string_view name;
  std::function<void(const Setting&)> read;
};

class Setting {
 public:
  // The root of the file. An empty file reads as a map without keys.
  static Setting load(const std::string& path, Secrecy secrecy);

  bool is_map() const { return node_->kind == YamlNode::Kind::map; }
  const std::string& key() const { return key_->text; }  // of a map's entry

  const std::string& text() const;
  bool boolean() const;
  std::size_t one_of(std::span<const std::string_view> words) const;  // the index of the word
  // The bounds are written as in the file, since the error quotes them.
  std::int64_t count(std::string_view lowest, std::string_view highest) const;
  std::int64_t size(std::string_view lowest, std::string_view highest) const;
  Duration duration(std::string_view lowest, std::string_view highest) const;

  std::vector<Setting> items() const;
  std::vector<Setting> entries() const;
  void read(const std::vector<Key>& keys) const;  // any other key is an error

  // Runs a check that knows nothing of files, and points its Error at this value or at its key.
  void check(const std::function<void()>& rule) const;
  void check_key(const std::function<void()>& rule) const;

  [[noreturn]] void fail(const std::string& message) const;
  [[noreturn]] void fail_at_key(const std::string& message) const;
  [[noreturn]] void expected(const std::string& what) const;

 private:
  struct File;

  Setting(std::shared_ptr<const File> file, const YamlNode* node, const YamlNode* key, std::string name);

  [[noreturn]] void fail(Position position, const std::string& message) const;
  std::string_view scalar_or_empty() const { return node_->text; }

  std::shared_ptr<const File> file_;
  const YamlNode* node_;
  const YamlNode* key_;  // for a list's item and the root, the node that stands for it when it is empty
  std::string name_;     // such as `sources[0].path`
};

}  // namespace gctail::config
