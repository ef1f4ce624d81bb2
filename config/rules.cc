#include "config/rules.h"

#include <algorithm>
#include <filesystem>
#include <vector>

#include "config/error.h"
#include "config/text.h"

namespace gctail::config {
namespace {

constexpr std::size_t kMaxLabels = 32;
constexpr std::size_t kMaxLabelNameBytes = 128;
constexpr std::size_t kMaxLabelValueBytes = 1024;
constexpr std::size_t kMaxPathBytes = 4095;
constexpr std::size_t kMaxCaptures = 16;

// The labels that gctail puts on series itself.
constexpr std::string_view kOwnLabels[] = {"jvm",    "le",    "kind",      "cause",     "trigger", "type",
                                           "gc",     "area",  "mode",      "collector", "version", "format",
                                           "reason", "phase", "operation", "age",       "state",   "task"};
constexpr std::string_view kOtherRoutes[] = {"/", "/-/healthy", "/-/ready"};

template <class Range>
bool contains(const Range& words, std::string_view word) {
  return std::ranges::find(words, word) != std::end(words);
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_character(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_'; }

bool is_identifier(std::string_view name) {
  return !name.empty() && !is_digit(name.front()) && std::ranges::all_of(name, is_word_character);
}

void check_length(const std::string& what, std::string_view text, std::size_t limit) {
  if (text.size() > limit) throw Error(what + " is longer than " + std::to_string(limit) + " bytes");
}

std::vector<std::string_view> captures_in(std::string_view text) {
  std::vector<std::string_view> captures;
  for (std::size_t open = 0; (open = text.find_first_of("{}", open)) != std::string_view::npos;) {
    const std::size_t close = text.find('}', open);
    if (close == open || close == std::string_view::npos) throw Error("unbalanced braces; a capture is {label}");
    const std::string_view name = text.substr(open + 1, close - open - 1);
    if (open > 0 && text[open - 1] == '$') {
      throw Error("environment variables are not expanded, found " + quote(text.substr(open - 1, name.size() + 3)));
    }
    if (!is_identifier(name)) throw Error("expected a label name between the braces, found " + quote(name));
    captures.push_back(name);
    open = close + 1;
  }
  return captures;
}

bool yields_label(std::string_view capture) { return !capture.starts_with('_'); }

void check_uses_only_captures_of(const std::string& path, std::string_view text) {
  const auto known = captures_in(path);
  for (const std::string_view capture : captures_in(text)) {
    if (!contains(known, capture)) throw Error('{' + std::string(capture) + "} is not a capture of " + quote(path));
  }
}

}  // namespace

void check_label_name(std::string_view name) {
  check_length("a label name", name, kMaxLabelNameBytes);
  if (!is_identifier(name)) {
    throw Error("expected a label name of letters, digits and _ that starts with no digit, found " + quote(name));
  }
  if (name.starts_with("__")) throw Error("label names that start with __ belong to Prometheus, found " + quote(name));
  if (name == "jvm") throw Error("the label \"jvm\" is set by a source's name");
  if (contains(kOwnLabels, name)) throw Error("gctail sets the label " + quote(name) + " itself; choose another name");
}

void check_label_value(std::string_view value) {
  check_length("a label value", value, kMaxLabelValueBytes);
  if (value.empty()) throw Error("the value is empty");
  if (!is_printable(value)) throw Error("expected UTF-8 text without control characters, found " + quote(value));
}

void check_labels(const Labels& labels) {
  if (labels.size() > kMaxLabels) throw Error("more than " + std::to_string(kMaxLabels) + " labels");
  for (const auto& [name, value] : labels) {
    check_label_name(name);
    check_label_value(value);
  }
}

void check_file_name(std::string_view path) {
  check_length("the path", path, kMaxPathBytes);
  if (path.starts_with("~/")) throw Error("~ is not expanded; write the path in full");
  if (std::ranges::any_of(path, [](unsigned char byte) { return byte < ' '; })) {
    throw Error("the path " + quote(path) + " has a control character");
  }
}

void check_telemetry_path(std::string_view path) {
  const auto allowed = [](char c) {
    return is_word_character(c) || std::string_view("/-.~").find(c) != std::string_view::npos;
  };
  check_length("the path", path, kMaxLabelValueBytes);
  if (!path.starts_with('/') || !std::ranges::all_of(path, allowed)) {
    throw Error("expected a path that starts with / and has only letters, digits and /-._~, found " + quote(path));
  }
  if (contains(kOtherRoutes, path)) throw Error(quote(path) + " is already another route");
}

void check_source_path(const Source& source) {
  if (source.path.empty()) throw Error("the path is empty");
  check_file_name(source.path);
  const auto captures = captures_in(source.path);
  if (captures.size() > kMaxCaptures) throw Error("more than " + std::to_string(kMaxCaptures) + " captures");
  for (const std::string_view capture : captures) {
    if (capture != "jvm" && yields_label(capture)) check_label_name(capture);
    if (std::ranges::count(captures, capture) > 1) {
      throw Error('{' + std::string(capture) + "} is captured twice; use * for one of them");
    }
  }
}

void check_source_name(const Source& source) {
  check_label_value(source.name);
  check_uses_only_captures_of(source.path, source.name);
}

void check_safepoint_path(const Source& source) {
  check_file_name(source.safepoint_path);
  check_uses_only_captures_of(source.path, source.safepoint_path);
  if (source.safepoint_path == "-") throw Error("a safepoint log cannot be standard input");
  if (source.safepoint_path == source.path) throw Error("the same as path; safepoint lines there are read anyway");
}

void check_source_labels(const Source& source) {
  check_labels(source.labels);
  for (const std::string_view capture : captures_in(source.path)) {
    if (yields_label(capture) && source.labels.contains(std::string(capture))) {
      throw Error("the label " + quote(capture) + " is also a capture of the path");
    }
  }
}

void DistinctSources::add(const Source& source) {
  for (const std::string& path : {source.path, source.safepoint_path}) {
    if (path.empty() || paths_.insert(std::filesystem::path(path).lexically_normal()).second) continue;
    throw Error("the path " + quote(path) + " is given twice");
  }
  // Where captures take part, only the files that appear can tell.
  if (source.name.empty() || !captures_in(source.name).empty()) return;
  if (std::ranges::any_of(captures_in(source.path), yields_label)) return;
  Labels labels = source.labels;
  labels.insert(common_labels_.begin(), common_labels_.end());
  labels["jvm"] = source.name;
  if (const auto [other, added] = path_by_labels_.emplace(std::move(labels), source.path); !added) {
    throw Error("the name " + quote(source.name) + " is already given to " + quote(other->second) +
                " with the same labels");
  }
}

}  // namespace gctail::config
