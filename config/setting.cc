#include "config/setting.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "config/error.h"
#include "config/quantities.h"
#include "config/text.h"
#include "config/text_file.h"

namespace gctail::config {
namespace {

std::string_view line_at(std::string_view text, std::size_t number) {
  for (; number > 0; --number) {
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find('\n'));
}

// A tab and a no-break space look like spaces, so no excerpt shows them. YAML may stumble one line before or after one.
std::string note_on_invisible_characters(std::string_view text, std::size_t refused_line) {
  for (const std::size_t number : {refused_line, refused_line - 1, refused_line + 1}) {
    const std::string_view line = line_at(text, number);
    const bool has_tab = line.find('\t') < line.find_first_not_of(" \t");
    if (!has_tab && line.find("\u00A0") == std::string_view::npos) continue;
    return fmt::format(" [line {} {}]", number + 1, has_tab ? "is indented with a tab" : "has a no-break space");
  }
  return {};
}

// `{app}` without quotes is, to YAML, a map of one key without a value.
bool looks_like_capture(const YamlNode& node) {
  return node.kind == YamlKind::map && node.children.size() == 2 && node.children[1]->kind == YamlKind::null;
}

template <class Parse>
auto in_range(const Setting& setting, std::string_view text, Parse parse, const std::string& what,
              std::string_view lowest, std::string_view highest) {
  const auto value = parse(text);
  if (!value || value < parse(lowest) || value > parse(highest)) {
    setting.expected(fmt::format("{} from {} to {}", what, lowest, highest));
  }
  return *value;
}

}  // namespace

struct Setting::YamlFile {
  std::string path;
  std::string text;
  Secrecy secrecy;
  std::shared_ptr<const YamlNode> root;

  Error error(YamlPosition position, const std::string& message) const {
    std::string full = fmt::format("{}:{}:{}: {}", printable(path), position.line + 1, position.column + 1, message);
    full += note_on_invisible_characters(text, position.line);
    if (secrecy == Secrecy::none) full += '\n' + excerpt(line_at(text, position.line), position.column);
    return Error{full};
  }
};

Setting::Setting(std::shared_ptr<const YamlFile> file, const YamlNode* node, const YamlNode* key, std::string name)
    : file_(std::move(file)), node_(node), key_(key), name_(std::move(name)) {}

Setting Setting::load(const std::string& path, Secrecy secrecy) {
  const auto file = std::make_shared<YamlFile>(YamlFile{path, read_text_file(path), secrecy});
  try {
    file->root = parse_yaml(file->text);
  } catch (const YamlFault& fault) {
    throw file->error(fault.position, fault.message);
  }
  return {file, file->root.get(), file->root.get(), ""};
}

const std::string& Setting::text() const {
  if (looks_like_capture(*node_)) fail("expected text; quote a value that starts with {");
  if (node_->kind != YamlKind::scalar) expected("text");
  return node_->text;
}

bool Setting::boolean() const {
  const std::string word = lower_case(node_->text);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  expected("true or false");
}

std::size_t Setting::one_of(std::span<const std::string_view> words) const {
  const auto found = std::ranges::find(words, node_->text);
  if (found == words.end()) expected(list_of(words));
  return found - words.begin();
}

std::int64_t Setting::count(std::string_view lowest, std::string_view highest) const {
  return in_range(*this, node_->text, parse_count, "a whole number", lowest, highest);
}

std::int64_t Setting::size(std::string_view lowest, std::string_view highest) const {
  return in_range(*this, node_->text, parse_size, "a size", lowest, highest);
}

Duration Setting::duration(std::string_view lowest, std::string_view highest) const {
  if (!parse_duration(node_->text)) expected("a duration with its unit, such as 500ms, 30s or 1h30m");
  return in_range(*this, node_->text, parse_duration, "a duration", lowest, highest);
}

std::vector<Setting> Setting::items() const {
  if (node_->kind != YamlKind::list) expected("a list");
  std::vector<Setting> items;
  items.reserve(node_->children.size());
  for (const auto& item : node_->children) {
    items.push_back({file_, item.get(), key_, fmt::format("{}[{}]", name_, items.size())});
  }
  return items;
}

std::vector<Setting> Setting::entries() const {
  if (!is_map()) expected("keys and values");
  std::vector<Setting> entries;
  for (std::size_t i = 0; i + 1 < node_->children.size(); i += 2) {
    const YamlNode* key = node_->children[i].get();
    const std::string name = (name_.empty() ? "" : name_ + '.') + printable(key->text, 100);
    entries.push_back({file_, node_->children[i + 1].get(), key, name});
  }
  return entries;
}

void Setting::read(const std::vector<KeyReader>& keys) const {
  for (const Setting& entry : entries()) {
    const auto known = std::ranges::find(keys, entry.key(), &KeyReader::name);
    if (known != keys.end()) {
      known->read(entry);
      continue;
    }
    std::vector<std::string_view> names(keys.size());
    std::ranges::transform(keys, names.begin(), &KeyReader::name);
    const std::string section = entry.key().substr(0, entry.key().find('.'));
    const std::string_view near = nearest(entry.key(), names);
    std::string advice = near.empty() ? "expected " + list_of(names) : fmt::format("did you mean {}?", quote(near));
    if (std::ranges::count(names, section) > 0) advice = "nest what follows the dot under " + quote(section);
    fail(entry.key_->position, fmt::format("unknown key {}; {}", quote(entry.key()), advice));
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

void Setting::fail(YamlPosition position, const std::string& message) const {
  throw file_->error(position, name_.empty() ? message : name_ + ": " + message);
}

// yaml-cpp gives an empty value the position of whatever follows it.
void Setting::fail(const std::string& message) const {
  fail(node_->kind == YamlKind::null ? key_->position : node_->position, message);
}

void Setting::fail_at_key(const std::string& message) const { fail(key_->position, message); }

void Setting::expected(const std::string& what) const {
  std::string found;
  switch (node_->kind) {
    case YamlKind::null: found = "no value"; break;
    case YamlKind::list: found = "a list"; break;
    case YamlKind::map: found = "keys and values"; break;
    case YamlKind::scalar: found = file_->secrecy == Secrecy::none ? quote(node_->text) : "other text"; break;
  }
  fail(fmt::format("expected {}, found {}", what, found));
}

}  // namespace gctail::config
