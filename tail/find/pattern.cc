#include "tail/find/pattern.h"

#include <fnmatch.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <utility>

#include "base/closed_path.h"
#include "base/files.h"
#include "tail/find/default_jvm_name.h"
#include "tail/find/family.h"
#include "tail/find/family_name.h"

namespace gctail::tail {
namespace {

using Captures = std::map<std::string, std::string>;

// Liberty's verbosegc.001.log and verbosegc.002.log are one ring, even if a plain * found them.
void fold_liberty_ring(std::string& name) {
  if (fnmatch("verbosegc*.0[0-9][0-9].log", name.c_str(), 0) == 0) name.replace(name.rfind('.') - 3, 3, "%seq");
}

// Only the name decides. If this asked which files exist, then in the moment between the JVM's rename and its create
// an archive would become a family of its own, and be counted again.
std::optional<Match> family_of(const NamePattern& pattern, std::string_view name) {
  const std::vector<std::string_view> bases = possible_bases(name);
  for (const std::string_view base : bases) {
    auto match = pattern.match(base);
    if (!match) continue;
    const std::string_view family = *std::ranges::find_if(bases, [&](auto b) { return b.size() >= match->pinned; });
    const bool is_shortened = family != base && match->pinned == 0;
    const std::size_t suffix = base.size() - std::min(base.size(), family.size());
    for (std::string* text : {&match->with_sequence, &match->without_run}) {
      *text = is_shortened ? std::string(family) : text->substr(0, text->size() - suffix);
    }
    if (match->pinned == 0) fold_liberty_ring(match->with_sequence);
    return Match{match->with_sequence, match->captures, default_jvm_name(match->without_run)};
  }
  return std::nullopt;
}

bool is_older(const Match& one, const Match& other) {
  return std::tie(one.modified, one.family_path) < std::tie(other.modified, other.family_path);
}

}  // namespace

class Pattern::Walk {
 public:
  Walk(const std::vector<NamePattern>& components, std::size_t limit, const PathGate& gate)
      : components_(components), limit_(limit), gate_(gate) {}

  // `prefix` is empty or ends in a slash.
  void descend(const std::string& prefix, std::size_t depth, const Captures& captures) {
    const NamePattern& pattern = components_[depth];
    const bool is_last = depth + 1 == components_.size();
    if (!is_last && pattern.is_literal()) return descend(prefix + pattern.literal() + "/", depth + 1, captures);
    const std::string directory = parent_of(prefix);
    if (!may_touch(directory)) return;
    if (watch_dirs_.size() < kMaxWatchDirs) watch_dirs_.insert(nearest_directory(directory));
    const std::string real_directory = is_last ? one_name_of(directory) : "";
    const bool is_listed = list_directory(directory, [&](std::string_view name) {
      ++result_.entries;
      if (is_last) return visit_file(prefix, real_directory, name, captures);
      auto match = pattern.match(name);
      if (!match) return;
      const std::string path = prefix + std::string(name);
      if (!may_touch(path)) return;
      if (const auto info = info_of(path); !info || info->type != FileType::directory) return;
      match->captures.insert(captures.begin(), captures.end());
      descend(path + "/", depth + 1, match->captures);
    });
    if (!is_listed && !means_absent(errno)) note_unlisted(directory, depth);
  }

  Expansion finish() {
    trim();
    for (auto& [key, match] : families_) result_.matches.push_back(std::move(match));
    std::ranges::sort(result_.matches, is_older);
    result_.watch_dirs.assign(watch_dirs_.begin(), watch_dirs_.end());
    return std::move(result_);
  }

 private:
  bool may_touch(const std::string& path) const { return !gate_ || gate_(path); }

  void note_unlisted(const std::string& directory, std::size_t depth) {
    const bool is_named = std::ranges::all_of(std::span(components_).first(depth), &NamePattern::is_literal);
    const bool is_closed = errno == EACCES;
    std::string message = describe_errno("list", directory);
    if (is_closed && !is_named && result_.closed.size() < kMaxClosedFolders) {
      result_.closed.push_back({directory, std::move(message), !group_that_opens(directory).empty()});
    } else if (result_.problem.empty()) {
      result_.problem = std::move(message);
    }
  }

  // Many processes share a root, so a folder in one is known by the first path that has led to it.
  std::string one_name_of(const std::string& directory) {
    const auto info = is_in_other_root(directory) ? info_of(directory) : std::nullopt;
    if (!info) return real_path(directory);
    return folders_in_other_roots_.try_emplace({info->id.device, info->id.inode}, directory).first->second;
  }

  void visit_file(const std::string& prefix, const std::string& real_directory, std::string_view name,
                  const Captures& captures) {
    auto match = family_of(components_.back(), name);
    if (!match) return;
    const std::string path = prefix + std::string(name);
    const auto info = may_touch(path) ? info_of(path) : std::nullopt;
    if (!info || info->type != FileType::regular) return;
    // Symbolic links can lead to one family by several paths.
    std::string key = real_directory + "/" + match->family_path;
    match->resolved_path = real_directory == "/" ? key.substr(1) : key;
    match->family_path.insert(0, prefix);
    if (match->family_path == path) std::tie(match->id, match->size) = std::pair(info->id, info->size);
    if (const std::string target = follow_links(key); target != key) {
      key = real_path(parent_of(target)) + "/" + std::string(file_name_of(target));
    }
    match->captures.insert(captures.begin(), captures.end());
    match->modified = info->modified;
    const auto [place, is_new] = families_.try_emplace(key, *match);
    Match& kept = place->second;
    match->modified = kept.modified = std::max(kept.modified, match->modified);
    if (match->family_path == kept.family_path && match->id)
      std::tie(kept.id, kept.size) = std::pair(match->id, match->size);
    const auto rank = [&key](const Match& m) {
      return std::pair(m.family_path != key, std::string_view(m.family_path));
    };
    if (!is_new && rank(*match) < rank(kept)) kept = std::move(*match);
    if (families_.size() / 2 > limit_) trim();
  }

  void trim() {
    if (families_.size() <= limit_) return;
    std::vector<decltype(families_)::iterator> all;
    for (auto it = families_.begin(); it != families_.end(); ++it) all.push_back(it);
    std::ranges::sort(all, is_older, [](auto it) -> const Match& { return it->second; });
    all.resize(all.size() - limit_);
    for (const auto it : all) families_.erase(it);
    result_.truncated = true;
  }

  const std::vector<NamePattern>& components_;
  std::size_t limit_;
  const PathGate& gate_;
  std::map<std::string, Match> families_;  // The key is the real path.
  std::set<std::string> watch_dirs_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::string> folders_in_other_roots_;
  Expansion result_;
};

Pattern::Pattern(std::string_view text) {
  for (std::size_t slash = text.find('/'); slash != std::string_view::npos; slash = text.find('/')) {
    if (slash > 0 || components_.empty()) components_.emplace_back(text.substr(0, slash), false);
    text.remove_prefix(slash + 1);
  }
  components_.emplace_back(without_current(text), true);
}

bool Pattern::is_literal() const { return std::ranges::all_of(components_, &NamePattern::is_literal); }

Match Pattern::named() const {
  Match match{.default_jvm_name = default_jvm_name(components_.back().literal())};
  for (const NamePattern& component : components_) match.family_path += component.literal() + "/";
  match.family_path.pop_back();
  match.resolved_path = match.family_path;
  return match;
}

Match Pattern::literal() const {
  Match match = named();
  match.resolved_path = resolved_path(match.family_path);
  if (const auto info = info_of(match.family_path)) std::tie(match.id, match.size) = std::pair(info->id, info->size);
  const Listing listing = Family(match.family_path).list();
  for (const auto& member : listing.members) match.modified = std::max(match.modified, member.info.modified);
  return match;
}

bool Pattern::concerns(std::string_view name) const {
  const auto matches = [name](const NamePattern& folder) { return folder.match(name).has_value(); };
  return std::any_of(components_.begin(), components_.end() - 1, matches) || family_of(components_.back(), name);
}

Pattern::Expansion Pattern::expand(std::size_t limit, const PathGate& gate) const {
  Walk walk(components_, limit, gate);
  walk.descend("", 0, {});
  return walk.finish();
}

}  // namespace gctail::tail
