#include "config/setting.h"

#include <algorithm>
#include <utility>

#include "config/error.h"
#include "config/quantities.h"
#include "config/text.h"

namespace gctail::config {
namespace {

using Kind = YamlNode::Kind;

constexpr std::size_t kMaxFileBytes = std::size_t{1} << 20;

std::string_view line_at(std::string_view text, std::size_t number) {
  for (; number > 0; --number) {
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find('\n'));
}

// `{app}` without quotes is, to YAML, a map of one key without a value.
bool looks_like_capture(const YamlNode& node) {
  return node.kind == Kind::map && node.children.size() == 2 && node.children[1]->kind == Kind::null;
}

template <class Parse>
auto in_range(const Setting& setting, std::string_view text, Parse parse, const std::string& what,
              std::string_view lowest, std::string_view highest) {
  const auto value = parse(text);
  if (!value || value < parse(lowest) || value > parse(highest)) {
    setting.expected(what + " from " + std::string(lowest) + " to " + std::string(highest));
  }
  return *value;
}

}  // namespace

struct Setting::File {
  std::string path;
  std::string text;
  Secrecy secrecy;
  std::shared_ptr<const YamlNode> root;

  Error error(Position position, const std::string& message) const {
    std::string full = printable(path) + ':' + std::to_string(position.line + 1) + ':' +
                       std::to_string(position.column + 1) + ": " + message;
    if (secrecy == Secrecy::none) full += '\n' + excerpt(line_at(text, position.line), position.column);
    return Error{full};
  }
};

Setting::Setting(std::shared_ptr<const File> file, const YamlNode* node, const YamlNode* key, std::string name)
    : file_(std::move(file)), node_(node), key_(key), name_(std::move(name)) {}

Setting Setting::load(const std::string& path, Secrecy secrecy) {
  const auto file = std::make_shared<File>(File{path, normalise(read_file(path, kMaxFileBytes)), secrecy});
  try {
    file->root = parse_yaml(file->text);
  } catch (const YamlFault& fault) {
    throw file->error(fault.position, fault.message);
  }
  if (file->root->kind == Kind::null) file->root = std::make_shared<const YamlNode>(YamlNode{.kind = Kind::map});
  return {file, file->root.get(), file->root.get(), ""};
}

const std::string& Setting::text() const {
  if (looks_like_capture(*node_)) fail("expected text; quote a value that starts with {");
  if (node_->kind != Kind::scalar) expected("text");
  return node_->text;
}

bool Setting::boolean() const {
  const std::string word = lower_case(scalar_or_empty());
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  expected("true or false");
}

std::size_t Setting::one_of(std::span<const std::string_view> words) const {
  const auto found = std::ranges::find(words, scalar_or_empty());
  if (found == words.end()) expected(list_of(words));
  return found - words.begin();
}

std::int64_t Setting::count(std::string_view lowest, std::string_view highest) const {
  return in_range(*this, scalar_or_empty(), parse_count, "a whole number", lowest, highest);
}

std::int64_t Setting::size(std::string_view lowest, std::string_view highest) const {
  return in_range(*this, scalar_or_empty(), parse_size, "a size", lowest, highest);
}

Duration Setting::duration(std::string_view lowest, std::string_view highest) const {
  if (!parse_duration(scalar_or_empty())) expected("a duration with its unit, such as 500ms, 30s or 1h30m");
  return in_range(*this, scalar_or_empty(), parse_duration, "a duration", lowest, highest);
}

std::vector<Setting> Setting::items() const {
  if (node_->kind != Kind::list) expected("a list");
  std::vector<Setting> items;
  items.reserve(node_->children.size());
  for (const auto& item : node_->children) {
    items.push_back({file_, item.get(), key_, name_ + '[' + std::to_string(items.size()) + ']'});
  }
  return items;
}

std::vector<Setting> Setting::entries() const {
  if (!is_map()) expected("keys and values");
  std::vector<Setting> entries;
  for (std::size_t i = 0; i + 1 < node_->children.size(); i += 2) {
    const YamlNode* key = node_->children[i].get();
    const std::string name = (name_.empty() ? "" : name_ + '.') + printable(key->text.substr(0, 100));
    entries.push_back({file_, node_->children[i + 1].get(), key, name});
  }
  return entries;
}

void Setting::read(const std::vector<Key>& keys) const {
  for (const Setting& entry : entries()) {
    const auto known = std::ranges::find(keys, entry.key(), &Key::name);
    if (known != keys.end()) {
      known->read(entry);
      continue;
    }
    std::vector<std::string_view> names(keys.size());
    std::ranges::transform(keys, names.begin(), &Key::name);
    const std::string section = entry.key().substr(0, entry.key().find('.'));
    if (std::ranges::find(names, section) != names.end()) {
      fail(entry.key_->position,
           "unknown key " + quote(entry.key()) + "; nest what follows the dot under " + quote(section));
    }
    const std::string_view near = nearest(entry.key(), names);
    fail(entry.key_->position, "unknown key " + quote(entry.key()) + "; " +
                                   (near.empty() ? "expected " + list_of(names) : "did you mean " + quote(near) + '?'));
  }
}

void Setting::check(const std::function<void()>& rule) const {
  try {
    rule();
  } catch (const Error& error) {
    fail(error.what());
  }
}

void Setting::check_key(const std::function<void()>& rule) const {
  try {
    rule();
  } catch (const Error& error) {
    fail_at_key(error.what());
  }
}

void Setting::fail(Position position, const std::string& message) const {
  throw file_->error(position, name_.empty() ? message : name_ + ": " + message);
}

// yaml-cpp gives an empty value the position of whatever follows it.
void Setting::fail(const std::string& message) const {
  fail(node_->kind == Kind::null ? key_->position : node_->position, message);
}

void Setting::fail_at_key(const std::string& message) const { fail(key_->position, message); }

void Setting::expected(const std::string& what) const {
  std::string found;
  switch (node_->kind) {
    case Kind::null: found = "no value"; break;
    case Kind::list: found = "a list"; break;
    case Kind::map: found = "keys and values"; break;
    case Kind::scalar: found = file_->secrecy == Secrecy::none ? quote(node_->text) : "other text"; break;
  }
  fail("expected " + what + ", found " + found);
}

}  // namespace gctail::config
