#include "agent/checkpoint/migrations/migrations.h"

#include <boost/json/value.hpp>
#include <string_view>
#include <utility>

namespace gctail::checkpoint {
namespace {

// Returns the member at a path such as "g1/marked", and makes it and its parents if they are missing.
boost::json::value& member_at(boost::json::object& object, std::string_view path) {
  const std::size_t slash = path.find('/');
  boost::json::value& member = object[path.substr(0, slash)];
  if (slash == std::string_view::npos) return member;
  return member_at(member.is_null() ? member.emplace_object() : member.as_object(), path.substr(slash + 1));
}

// Moves a member from one path to another, if it exists.
void move_member(boost::json::object& root, std::string_view from, std::string_view to) {
  const std::size_t slash = from.rfind('/');
  boost::json::object& parent =
      slash == std::string_view::npos ? root : member_at(root, from.substr(0, slash)).as_object();
  auto* const member = parent.find(from.substr(slash + 1));
  if (member == parent.end()) return;
  boost::json::value moved = std::move(member->value());
  parent.erase(member);
  member_at(root, to) = std::move(moved);
}

// Version 2 of both HotSpot formats keeps what the collectors know under "collectors".
void gather_unified_collectors(boost::json::object& state, const boost::json::object& /*stream*/) {
  boost::json::object& run = state.at("run").as_object();
  if (run.at("g1").as_object().contains("after_mixed")) member_at(run, "g1/marked") = false;
  constexpr std::pair<std::string_view, std::string_view> kMoves[] = {
      {"g1/region_size", "region_size"},
      {"g1/after_mixed", "g1/candidate"},
      {"g1", "collectors/g1"},
      {"cms", "collectors/cms"},
      {"shenandoah/trigger", "trigger"},
      {"shenandoah", "collectors/shenandoah"},
      {"zgc/heap/max", "zgc/heap_max"},
      {"zgc/heap", "collectors/zgc"},
      {"zgc/minor", "collectors/zgc/minor"},
      {"zgc/major", "collectors/zgc/major"},
  };
  for (const auto& [from, to] : kMoves) move_member(run, from, to);
}

void gather_legacy_collectors(boost::json::object& run, const boost::json::object& stream) {
  constexpr std::pair<std::string_view, std::string_view> kMoves[] = {
      {"g1/marked", "collectors/g1/marked"},
      {"g1/knows_live", "collectors/g1/knows_live"},
      {"g1/after_young", "collectors/g1/after_young"},
      {"g1/candidate", "collectors/g1/candidate"},
      {"cms", "collectors/cms"},
      {"collectors/cms/marking", "collectors/cms/in_cycle"},
      {"collectors/cms/times_due", "cms/times_due"},
      {"shenandoah/cause", "collectors/shenandoah/cycle/cause"},
      {"shenandoah/refs_updated", "collectors/shenandoah/cycle/refs_updated"},
      {"shenandoah/after_first", "collectors/shenandoah/cycle/cleanup/after"},
  };
  for (const auto& [from, to] : kMoves) move_member(run, from, to);
  member_at(run, "collectors/shenandoah/cycle/at") = run.at("last_stamp");
  // Version 1 left Shenandoah's allocation to the stream's HeapFlow.
  if (const boost::json::value* occupied = stream.at("heap_flow").as_object().if_contains("occupied")) {
    member_at(run, "collectors/shenandoah/last_after") = *occupied;
  }
}

constexpr Migration kUnifiedMigrations[] = {gather_unified_collectors};
constexpr Migration kLegacyMigrations[] = {gather_legacy_collectors};

}  // namespace

std::span<const Migration> migrations_of(Format format) {
  if (format == Format::unified) return kUnifiedMigrations;
  if (format == Format::legacy) return kLegacyMigrations;
  return {};
}

}  // namespace gctail::checkpoint
