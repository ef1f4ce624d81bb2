#include "tail/find/family.h"

#include <algorithm>
#include <cerrno>
#include <tuple>

#include "base/clock.h"

namespace gctail::tail {
namespace {

constexpr int kMaxListings = 4;
constexpr WallTime kCoarsestFileClock = 2 * kSecond;
constexpr std::size_t kSlotWidth = 3;

bool has_role(const std::vector<Member>& members, Role role) {
  return std::ranges::any_of(members, [role](const Member& member) { return member.place.role == role; });
}

bool has_number(const std::vector<Member>& members, int number) {
  return std::ranges::any_of(members, [number](const Member& member) { return member.place.number == number; });
}

// HotSpot counts up from 0 and OpenJ9 from 001. logrotate and Docker start at 1, and shift older files upwards.
bool is_ring(const std::vector<Member>& members) {
  return has_number(members, 0) || has_role(members, Role::slot) || has_role(members, Role::current);
}

// OpenJ9 appends .001 and up. HotSpot's ring is as wide only if it has a .000, and logrotate does not pad.
void mark_slots(std::vector<Member>& members) {
  const auto is_narrow = [](const Member& member) { return member.place.number && member.place.width < kSlotWidth; };
  const auto is_padded = [](const Member& member) { return member.place.number && *member.place.number < 100; };
  if (has_number(members, 0) || std::ranges::any_of(members, is_narrow) || std::ranges::none_of(members, is_padded)) {
    return;
  }
  for (Member& member : members) {
    if (member.place.number && !member.path.ends_with(".gz")) member.place.role = Role::slot;
  }
}

// Links give one file several names; the most telling stays. A .gz is incomplete while its source exists.
void drop_doubles(std::vector<Member>& members) {
  std::ranges::sort(members, {}, &Member::path);
  std::vector<Member> kept;
  for (const Member& member : members) {
    const bool is_unfinished =
        member.path.ends_with(".gz") &&
        std::ranges::binary_search(members, member.path.substr(0, member.path.size() - 3), {}, &Member::path);
    if (!is_unfinished) kept.push_back(member);
  }
  const auto id_of = [](const Member& member) { return member.info.id; };
  std::ranges::sort(kept, {}, [](const Member& member) {
    return std::tuple(member.info.id.inode, member.info.id.born, member.place.role, std::string_view(member.path));
  });
  kept.erase(std::ranges::unique(kept, {}, id_of).begin(), kept.end());
  members = std::move(kept);
}

void sort_by_age(std::vector<Member>& members) {
  const int direction = is_ring(members) ? 1 : -1;
  std::ranges::sort(members, {}, [direction](const Member& member) {
    return std::tuple(member.info.modified, member.place.role == Role::current, member.info.id.born,
                      direction * member.place.number.value_or(0), std::string_view(member.path));
  });
  // The kubelet compresses late, and gives the result a new time.
  const auto is_base = [](const Member& member) { return member.place.role == Role::base; };
  if (std::ranges::all_of(members, [&](const Member& member) { return member.place.is_dated || is_base(member); })) {
    std::ranges::sort(members, {}, &Member::path);
  }
  // The base is the newest whatever the clock did, unless it is left over from another kind of JVM.
  const auto base = std::ranges::find_if(members, is_base);
  const auto is_live = [](const Member& member) {
    return member.place.role == Role::current || member.place.role == Role::slot;
  };
  if (base != members.end() && std::none_of(base, members.end(), is_live)) std::rotate(base, base + 1, members.end());
}

void add_member(std::string path, const Place& place, Listing& listing) {
  const auto info = info_of(path);
  if (info && info->type == FileType::regular) {
    listing.members.push_back({std::move(path), place, *info});
  } else if (info) {
    if (place.role == Role::base) listing.problem = "cannot follow " + path + ": it is not a regular file";
  } else if (!means_absent(errno)) {
    if (errno != ELOOP) listing.is_usable = false;
    listing.problem = describe_errno("open", path);
  }
}

}  // namespace

void Family::refresh(Names& names, Listing& listing) {
  const std::string directory = names.name.directory();
  const auto info = info_of(directory);
  if (info && info == names.settled_directory) return;
  names.found.clear();
  names.settled_directory.reset();
  const bool is_listed = list_directory(directory, [&names](std::string_view name) {
    if (names.found.size() <= kMaxMembers && names.name.place_of(name)) names.found.emplace_back(name);
  });
  if (is_listed && names.found.size() <= kMaxMembers) {
    if (info && system_clock().wall() - info->modified > kCoarsestFileClock) names.settled_directory = info;
  } else if (is_listed || errno == EACCES) {
    listing.problem = is_listed ? names.name.path() + " has over " + std::to_string(kMaxMembers) + " archives"
                                : describe_errno("list", directory);
    listing.problem += "; only the file itself is followed";
    names.found.assign(1, std::string(names.name.base()));
  } else if (!means_absent(errno)) {
    listing.problem = describe_errno("list", directory);
    listing.is_usable = false;
  }
}

Listing Family::list_once() {
  std::string target = follow_links(own_.name.path());
  if (target == own_.name.path()) {
    target_.reset();
  } else if (!target_ || target_->name.path() != target) {
    target_ = Names{.name = FamilyName(std::move(target))};
  }
  Listing listing;
  for (Names* names : {&own_, target_ ? &*target_ : nullptr}) {
    if (names == nullptr) continue;
    refresh(*names, listing);
    for (const std::string& name : names->found) {
      add_member(names->name.path_of(name), *names->name.place_of(name), listing);
    }
  }
  return listing;
}

// A listing is not atomic: a file that is renamed meanwhile can be missed. So a change has to be seen twice.
Listing Family::list() {
  Listing listing;
  for (int attempt = 0; attempt < kMaxListings; ++attempt) {
    listing = list_once();
    std::vector<FileId> ids;
    ids.reserve(listing.members.size());
    for (const Member& member : listing.members) ids.push_back(member.info.id);
    if (std::exchange(last_ids_, ids) == ids) break;
  }
  mark_slots(listing.members);
  drop_doubles(listing.members);
  sort_by_age(listing.members);
  return listing;
}

std::vector<std::string> Family::next_paths(const Member* live, const Listing& listing) const {
  const FamilyName& name = own_.name;
  const std::string first_current = name.numbered_path(0, 1) + ".current";
  std::vector<std::string> paths;
  if (live == nullptr) {
    paths = {name.path(), first_current, name.numbered_path(1, kSlotWidth)};
  } else if (live->place.role == Role::current) {
    paths = {first_current};
  } else if (live->place.role == Role::slot) {
    const int next = *live->place.number + 1;
    paths = {name.numbered_path(next, live->place.width)};
    if (!has_number(listing.members, next)) paths.push_back(name.numbered_path(1, live->place.width));
  } else if (live->place.number && !has_role(listing.members, Role::base)) {
    paths = {name.path(), first_current, name.numbered_path(*live->place.number + 1, 1) + ".current"};
  } else if (live->place.role != Role::base) {
    paths = {name.path()};
  }
  if (live != nullptr) std::erase(paths, live->path);
  return paths;
}

std::vector<std::string> Family::watch_paths() const {
  std::vector<std::string> paths{nearest_directory(own_.name.directory())};
  if (target_) {
    std::string directory = nearest_directory(target_->name.directory());
    if (directory != paths.front()) paths.push_back(std::move(directory));
  }
  // Writes to a bind-mounted file raise no event in the directory that it is mounted in.
  if (const auto info = info_of(own_.name.path()); info && info->type == FileType::regular && info->is_mount) {
    paths.push_back(own_.name.path());
  }
  return paths;
}

bool Family::concerns(std::string_view file_name) const {
  const auto belongs = [file_name](const Names& names) {
    if (names.name.place_of(file_name)) return true;
    // It may be a directory on the way to a family that does not exist yet.
    return names.found.empty() && names.name.path().find(std::string(file_name) + "/") != std::string::npos;
  };
  return file_name.empty() || belongs(own_) || (target_ && belongs(*target_));
}

bool order_by_name(const Member& previous, const std::vector<Member>& all, std::vector<const Member*>& next) {
  if (previous.place.is_dated) {
    return std::ranges::all_of(next, [&previous](const Member* member) {
      return member->place.role == Role::base || (member->place.is_dated && member->path > previous.path);
    });
  }
  if (!previous.place.number) return false;
  const int step = is_ring(all) ? 1 : -1;
  std::vector<const Member*> rest = next;
  std::vector<const Member*> ordered;
  for (int number = *previous.place.number + step;; number += step) {
    if (step > 0 && !has_number(all, number)) number = has_number(all, 0) ? 0 : 1;
    const auto found = std::ranges::find(rest, number, [](const Member* member) { return member->place.number; });
    if (found == rest.end()) break;
    ordered.push_back(*found);
    rest.erase(found);
  }
  if (rest.size() == 1 && rest.front()->place.role == Role::base) ordered.push_back(rest.front());
  if (ordered.size() != next.size()) return false;
  next = std::move(ordered);
  return true;
}

}  // namespace gctail::tail
