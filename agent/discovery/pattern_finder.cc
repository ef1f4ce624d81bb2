// Finds the logs that a configured path or glob matches, and watches the folders in which more could appear.
#include <map>
#include <utility>
#include <vector>

#include "agent/discovery/log_finder.h"
#include "agent/discovery/naming.h"

namespace gctail {
namespace {

SourceScope scope_of(const std::string& path, bool has_name) {
  if (tail::Pattern(path).is_literal()) return SourceScope::one_log;
  if (has_capture(path)) return SourceScope::open_glob;
  if (!has_wildcard(path)) return SourceScope::runs_of_one_jvm;
  return has_name ? SourceScope::named_glob : SourceScope::open_glob;
}

std::string newest_family(const tail::Pattern& pattern) {
  if (pattern.is_literal()) return pattern.literal().family_path;
  const auto newest = pattern.expand(1).matches;
  return newest.empty() ? std::string() : newest.front().family_path;
}

class PatternFinder final : public LogFinder, private Watcher::Listener {
 public:
  PatternFinder(FleetRegistry& registry, const config::Source& settings)
      : Listener(registry.watcher()),
        path_(absolute_path(settings.path)),
        safepoint_path_(parse_path(settings.safepoint_path)),
        pattern_(path_),
        scope_(scope_of(path_, !settings.name.empty())),
        // This leaves room for as many finished runs as open ones, and for a crash loop under a small limit.
        max_matches_(2 * registry.config().limits.max_sources + 1024) {}

  const std::string& path() const override { return path_; }
  SourceScope scope() const override { return scope_; }
  bool has_news() const override { return has_news_; }
  JvmOrigin origin_of(const tail::Match& log) const override { return origin_of_match(path_, log); }
  JvmOrigin expected_origin() const override { return origin_of(pattern_.literal()); }

  FoundLogs look() override {
    FoundLogs found;
    if (scope_ == SourceScope::one_log) {
      found.logs = {path_ == kStandardInput ? tail::Match{.family_path = path_} : pattern_.literal()};
    } else {
      tail::Pattern::Expansion expansion = pattern_.expand(max_matches_);
      has_news_ = watch(expansion.watch_dirs);
      found = {.logs = std::move(expansion.matches), .truncated = expansion.truncated, .problem = expansion.problem};
    }
    if (safepoint_path_.empty()) return found;
    safepoint_families_.clear();
    for (const tail::Match& log : found.logs) found.safepoint_logs.insert(safepoint_family(origin_of(log)));
    return found;
  }

  std::string safepoint_family(const JvmOrigin& origin) override {
    if (safepoint_path_.empty()) return {};
    const auto [entry, is_new] = safepoint_families_.try_emplace(path_with_captures(safepoint_path_, origin));
    if (is_new) entry->second = newest_family(tail::Pattern(absolute_path(entry->first)));
    return entry->second;
  }

 private:
  bool concerns(std::string_view /*name*/) const override { return true; }
  void on_change(Change /*change*/) override { has_news_ = true; }

  std::string path_;
  std::vector<PathPiece> safepoint_path_;
  tail::Pattern pattern_;
  SourceScope scope_;
  std::size_t max_matches_;
  bool has_news_ = false;
  std::map<std::string, std::string> safepoint_families_;  // Finding one lists a folder, so a look does it only once.
};

}  // namespace

std::unique_ptr<LogFinder> make_pattern_finder(FleetRegistry& registry, const config::Source& settings) {
  return std::make_unique<PatternFinder>(registry, settings);
}

}  // namespace gctail
