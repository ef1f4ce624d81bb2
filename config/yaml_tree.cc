#include "config/yaml_tree.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <string_view>

#include "config/text.h"

namespace gctail::config {
namespace {

using NodePointer = std::shared_ptr<const YamlNode>;

constexpr std::size_t kMaxDepth = 16;
constexpr std::size_t kNodeWeight = 32;
constexpr std::size_t kMaxWeight = std::size_t{8} << 20;
constexpr int kMaxEmptyDocuments = 8;

YamlPosition position_of(const YAML::Mark& mark) {
  return {static_cast<std::size_t>(std::max(mark.line, 0)), static_cast<std::size_t>(std::max(mark.column, 0))};
}

// Refuses duplicate keys, then adds what `<<` brings and the map does not set itself.
void finish_map(YamlNode& map) {
  std::map<std::string_view, std::size_t> lines;
  std::vector<NodePointer> entries;
  std::vector<NodePointer> merged;
  for (std::size_t i = 0; i + 1 < map.children.size(); i += 2) {
    const YamlNode& key = *map.children[i];
    const NodePointer& value = map.children[i + 1];
    if (key.kind != YamlKind::scalar) throw YamlFault{key.position, "expected a key"};
    if (const auto [first, added] = lines.emplace(key.text, key.position.line); !added) {
      throw YamlFault{key.position,
                      fmt::format("duplicate key {}, first set on line {}", quote(key.text), first->second + 1)};
    }
    if (key.text != "<<") {
      entries.insert(entries.end(), {map.children[i], value});
    } else {
      merged = value->kind == YamlKind::list ? value->children : std::vector{value};
    }
  }
  for (const NodePointer& other : merged) {
    if (other->kind != YamlKind::map) throw YamlFault{other->position, "expected keys and values to merge with <<"};
    for (std::size_t i = 0; i + 1 < other->children.size(); i += 2) {
      if (!lines.emplace(other->children[i]->text, 0).second) continue;
      entries.insert(entries.end(), {other->children[i], other->children[i + 1]});
    }
  }
  map.children = std::move(entries);
}

class TreeBuilder final : public YAML::EventHandler {
 public:
  NodePointer root() const { return root_; }
  YamlPosition last_position() const { return last_; }

  void OnDocumentStart(const YAML::Mark& mark) override { last_ = position_of(mark); }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    open(YamlKind::null, mark, "", anchor);
    close();
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    YamlNode& node = open(YamlKind::scalar, mark, tag, anchor);
    // YAML would keep these characters in a path or a label, which nobody means. The tag `?` marks unquoted text.
    if (tag == "?" && (text.starts_with("\u201C") || text.starts_with("\u2018"))) {
      throw YamlFault{node.position, "a typographic quote; expected \" or '"};
    }
    if (tag == "?" && text.find(":\u00A0") != std::string::npos) {
      throw YamlFault{node.position, "expected a plain space after the colon"};
    }
    node.text = text;
    node.weight += text.size();
    close();
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    last_ = position_of(mark);
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw YamlFault{last_, "an alias refers to the value that holds it"};
    add(found->second);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(YamlKind::list, mark, tag, anchor);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(YamlKind::map, mark, tag, anchor);
  }
  void OnMapEnd() override {
    finish_map(open_.back().node);
    close();
  }

 private:
  struct OpenNode {
    YamlNode node;
    YAML::anchor_t anchor;
  };

  YamlNode& open(YamlKind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    const YamlPosition position = position_of(mark);
    if (kind != YamlKind::null) last_ = position;
    if (open_.empty() && root_ && kind != YamlKind::null) {
      throw YamlFault{position, "a second YAML document starts here; expected one"};
    }
    if (open_.size() == kMaxDepth) throw YamlFault{position, "nested too deeply"};
    if (tag.size() > 1 && (!tag.starts_with("tag:yaml.org,2002:") || tag.ends_with(":binary"))) {
      throw YamlFault{position, fmt::format("the YAML tag {} is not supported", quote(tag))};
    }
    open_.push_back({{.kind = kind, .position = position, .weight = kNodeWeight}, anchor});
    return open_.back().node;
  }

  void close() {
    const auto node = std::make_shared<const YamlNode>(std::move(open_.back().node));
    if (open_.back().anchor != YAML::NullAnchor) anchors_[open_.back().anchor] = node;
    open_.pop_back();
    add(node);
  }

  void add(const NodePointer& node) {
    if (open_.empty()) {
      if (node->kind != YamlKind::null) root_ = node;
      return;
    }
    YamlNode& parent = open_.back().node;
    parent.children.push_back(node);
    parent.weight += node->weight;
    if (parent.weight > kMaxWeight) throw YamlFault{last_, "the document is too large with its aliases expanded"};
  }

  std::vector<OpenNode> open_;
  std::map<YAML::anchor_t, NodePointer> anchors_;
  NodePointer root_;
  YamlPosition last_;
};

// Guards against two weaknesses of yaml-cpp. It takes some control characters for the end of the file, and it queues
// all open brackets in memory before the first event, so the limit on depth would come too late.
void check_lines(const std::string& text) {
  constexpr int kMaxOpenBrackets = 1000;
  int open_brackets = 0;
  std::istringstream lines(text);
  std::string line;
  for (std::size_t number = 0; std::getline(lines, line); ++number) {
    const std::size_t start = line.find_first_not_of(" \t");
    for (std::size_t column = start; column < line.size(); ++column) {
      const auto byte = static_cast<unsigned char>(line[column]);
      if (byte < ' ' && byte != '\t') throw YamlFault{{number, column}, "a control character; expected text"};
      if (line[start] == '#') continue;
      if (byte == '[' || byte == '{') ++open_brackets;
      if ((byte == ']' || byte == '}') && open_brackets > 0) --open_brackets;
      if (open_brackets > kMaxOpenBrackets) throw YamlFault{{number, start}, "nested too deeply"};
    }
  }
}

// An open quote runs to the end of the text, so the last one that follows a space is likely to be it.
YamlPosition last_quote(std::string_view text) {
  std::size_t at = text.find_last_of("\"'");
  while (at != std::string_view::npos && at > 0 && text[at - 1] != ' ') at = text.find_last_of("\"'", at - 1);
  if (at == std::string_view::npos) return {};
  const std::string_view before = text.substr(0, at);
  return {static_cast<std::size_t>(std::ranges::count(before, '\n')), at - (before.rfind('\n') + 1)};
}

}  // namespace

NodePointer parse_yaml(const std::string& text) {
  check_lines(text);
  // Without the end marker, yaml-cpp lets a quote that is never closed swallow the rest of the file.
  std::istringstream stream(text + "\n...\n");
  TreeBuilder builder;
  try {
    YAML::Parser parser(stream);
    // After some stray characters yaml-cpp returns empty documents for ever.
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents == kMaxEmptyDocuments) throw YamlFault{builder.last_position(), "not valid YAML"};
    }
  } catch (const YAML::Exception& error) {
    if (error.msg == YAML::ErrorMsg::DOC_IN_SCALAR) {
      throw YamlFault{last_quote(text), "not valid YAML: a quote is never closed"};
    }
    const bool past_end = error.mark.pos < 0 || static_cast<std::size_t>(error.mark.pos) >= text.size();
    throw YamlFault{
        past_end ? builder.last_position() : position_of(error.mark),
        fmt::format("not valid YAML: {} (indent with plain spaces, and quote a value that starts with {{, [ or *)",
                    printable(error.msg, 100))};
  }
  return builder.root() ? builder.root() : std::make_shared<const YamlNode>(YamlNode{.kind = YamlKind::map});
}

}  // namespace gctail::config
