#include "agent/fleet/naming.h"

#include <algorithm>
#include <filesystem>

#include "agent/fleet/input.h"
#include "base/text.h"
#include "tail/find/family.h"
#include "tail/find/stem.h"
#include "tail/text.h"

namespace gctail {
namespace {

constexpr std::size_t kMaxLabelBytes = 256;

bool has_unescaped(std::string_view pattern, std::string_view signs) {
  for (std::size_t at = 0; at < pattern.size(); at += pattern[at] == '\\' ? 2 : 1) {
    if (signs.find(pattern[at]) != std::string_view::npos) return true;
  }
  return false;
}

// The folders that stand where the pattern has a bare wildcard. Nothing else tells /srv/a/gc.log from /srv/b/gc.log.
std::string wildcard_folders(const std::filesystem::path& pattern, const std::filesystem::path& matched) {
  const std::filesystem::path pattern_folder = pattern.parent_path();
  const std::filesystem::path folder = matched.parent_path();
  std::string name;
  auto part = folder.begin();
  for (auto wanted = pattern_folder.begin(); wanted != pattern_folder.end() && part != folder.end(); ++wanted, ++part) {
    if (has_wildcard(wanted->native())) name += (name.empty() ? "" : "/") + part->native();
  }
  return name;
}

std::string default_name(const std::string& source_path, const tail::Match& match) {
  if (source_path == kStandardInput) return "stdin";
  const std::string file_pattern = std::filesystem::path(source_path).filename();
  const bool any_file = has_wildcard(file_pattern) || has_capture(file_pattern);
  const bool has_tokens = !any_file && has_unescaped(file_pattern, "%");
  // Such a pattern names its JVM the same before and after a file appears.
  const std::string stem = has_tokens ? tail::stem_of(tail::NamePattern(file_pattern, true).fixed_text()) : match.stem;

  // The kubelet numbers a container's runs: 0.log, 1.log.
  const bool numbered = std::ranges::all_of(stem, tail::is_digit);
  const std::filesystem::path family = match.family_path;
  const std::string folders = match.captures.empty() ? wildcard_folders(source_path, family) : "";
  if (folders.empty()) return numbered ? family.parent_path().filename().native() : stem;
  return any_file && !numbered ? folders + '/' + stem : folders;
}

std::string with_captures(std::string text, const std::vector<Capture>& captures) {
  for (std::size_t at = text.find('{'); at != std::string::npos; at = text.find('{', at)) {
    const auto capture = std::ranges::find_if(captures, [&](const Capture& candidate) {
      return std::string_view(text).substr(at + 1).starts_with(candidate.name + '}');
    });
    if (capture == captures.end()) {
      ++at;
    } else {
      text.replace(at, capture->name.size() + 2, capture->value);
      at += capture->value.size();
    }
  }
  return text;
}

}  // namespace

std::string absolute_path(const std::string& path) {
  if (path == kStandardInput || path == "/dev/stdin") return std::string(kStandardInput);
  std::filesystem::path absolute = path.starts_with('/') ? "" : tail::escaped(std::filesystem::current_path().native());
  // `..` stays, since it may follow a symbolic link.
  for (const auto& part : std::filesystem::path(path)) {
    if (part != ".") absolute /= part;
  }
  return absolute;
}

std::string resolved_path(const std::string& path) {
  const std::filesystem::path file = path;
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::weakly_canonical(file.parent_path(), error);
  return error || !file.is_absolute() ? file : folder / file.filename();
}

bool is_archive_of(const std::string& path, const std::string& family) {
  const std::size_t name_at = path.rfind('/') + 1;
  return name_at > 0 && family.rfind('/') + 1 == name_at && family.compare(0, name_at, path, 0, name_at) == 0 &&
         tail::Family(family).concerns(std::string_view(path).substr(name_at));
}

bool has_wildcard(std::string_view path) { return has_unescaped(path, "*?["); }

bool has_capture(std::string_view path) { return has_unescaped(path, "{"); }

bool is_literal(const std::string& path) { return tail::Pattern(path).is_literal(); }

std::string pattern_with_captures(const std::string& pattern, std::vector<Capture> captures) {
  for (Capture& capture : captures) capture.value = tail::escaped(capture.value);
  return with_captures(pattern, captures);
}

std::vector<Capture> captures_of(const tail::Match& match) {
  std::vector<Capture> captures;
  captures.reserve(match.captures.size());
  for (const auto& [name, value] : match.captures) captures.push_back({name, value});
  return captures;
}

JvmOrigin origin_of(const std::string& source_path, const tail::Match& match) {
  return {.source = source_path, .captures = captures_of(match), .default_name = default_name(source_path, match)};
}

Labels labels_of(const config::Config& config, const config::Source& source, const JvmOrigin& origin) {
  Labels labels = config.labels;
  for (const auto& [name, value] : source.labels) labels[name] = value;
  labels["jvm"] = printable(origin.default_name, kMaxLabelBytes);
  for (const auto& [name, value] : origin.captures) {
    if (!name.starts_with('_')) labels[name] = printable(value, kMaxLabelBytes);
  }
  if (!source.name.empty()) labels["jvm"] = printable(with_captures(source.name, origin.captures), kMaxLabelBytes);
  if (labels["jvm"].empty()) labels["jvm"] = "jvm";
  // Prometheus takes an empty label for none, which could make two series one.
  std::erase_if(labels, [](const auto& label) { return label.second.empty(); });
  return labels;
}

Labels in_slot(Labels labels, std::int64_t slot) {
  if (slot > 1) labels["jvm"] += '-' + std::to_string(slot);
  return labels;
}

std::string default_jvm_name(const std::string& file) {
  const std::size_t name_at = file.rfind('/') + 1;
  const std::string path = absolute_path(tail::escaped(file.substr(0, name_at)) + file.substr(name_at));
  return labels_of({}, {}, origin_of(path, tail::Pattern(path).literal()))["jvm"];
}

}  // namespace gctail
