// How a Follower notices a change, and finds out what waits to be read.
#include <algorithm>

#include "tail/follow/follower_impl.h"
#include "tail/follow/identity.h"

namespace gctail::tail {
namespace {

constexpr int kMaxSurveys = 4;  // in a row, while files move under them
constexpr int kFailedScansToReport = 10;

}  // namespace

// The cheap check at each poll: one stat of the live name says whether it is the same file, and how long.
void Follower::Impl::look() {
  if (is_scan_due_ || lookout_.sees_change()) {
    is_scan_due_ = true;
    return;
  }
  for (Stream& stream : streams_) {
    if (!stream.file()) continue;
    const auto info = stream.file()->info().is_linked && lookout_.is_named(stream.file()->info().id)
                          ? info_of(stream.file()->path())
                          : stream.file()->current_info();
    if (!info || info->id != stream.file()->info().id || !stream.update(*info)) is_scan_due_ = true;
  }
}

void Follower::Impl::scan() {
  is_scan_due_ = false;
  for (int attempt = 0; attempt < kMaxSurveys; ++attempt) {
    if (try_survey()) {
      is_scan_fresh_ = true;
      failed_scans_ = 0;
      return;
    }
  }
  is_blocked_ = true;
  failed_scans_ = std::min(failed_scans_ + 1, kFailedScansToReport);
  if (failed_scans_ == kFailedScansToReport) {
    status_.problem = "cannot follow " + family_.name().path() + ": its files change identity as they are opened";
  }
}

// False if files moved meanwhile.
bool Follower::Impl::try_survey() {
  std::vector<std::shared_ptr<LogFile>> open_files = lookout_.files();
  for (Stream& stream : streams_) {
    if (stream.file() && stream.verify()) open_files.push_back(stream.file());
  }
  const Listing listing = family_.list();
  status_.exists = !listing.members.empty();
  status_.has_live_file =
      std::ranges::any_of(listing.members, [](const Member& member) { return member.place.role != Role::archive; });
  status_.problem = listing.problem;
  if (!listing.is_usable) {
    is_blocked_ = true;
    return true;
  }
  Survey survey(listing.members, open_files, finished_);
  if (is_boundary_pending_ && !fix_boundary(survey)) return false;
  if (relocate_streams(survey)) {
    Survey::Findings findings = survey.classify(streams_, history_until_);
    if (!survey.is_stale()) accept(survey, std::move(findings), listing);
  } else {
    is_blocked_ = !survey.is_stale();
  }
  if (!survey.problem().empty()) status_.problem = survey.problem();
  return !survey.is_stale();
}

bool Follower::Impl::fix_boundary(Survey& survey) {
  auto state = survey.skip_history();
  if (survey.is_stale()) return false;
  if (state) add_stream(std::move(*state));
  for (const Member& member : survey.members()) history_until_ = std::max(history_until_, member.info.modified);
  is_boundary_pending_ = false;
  is_history_pending_ = !survey.members().empty();
  return true;
}

bool Follower::Impl::relocate_streams(Survey& survey) {
  for (Stream& stream : streams_) {
    if (!stream.file() && !survey.relocate(stream, streams_)) return false;
    if (!stream.needs_framing()) continue;
    stream.restore_framing([&survey](const FileMark& mark) { return survey.find_content(mark); });
  }
  return true;
}

void Follower::Impl::accept(Survey& survey, Survey::Findings findings, const Listing& listing) {
  // Progress through a long run of NULs outlives the scan.
  if (!waiting_.successors.empty() && !findings.successors.empty()) {
    const FileMark& before = waiting_.successors.front().mark;
    FileMark& now = findings.successors.front().mark;
    if (id_of(before) == id_of(now) && !has_content(before) && now.offset == 0) now = before;
  }
  waiting_ = std::move(findings);
  if (!waiting_.has_overwritten_file) is_overwrite_reported_ = false;
  if (is_history_pending_ && !history_) {
    history_.emplace(survey.members(), finished_, main(), options_);
  }
  const Member* live = main() != nullptr && main()->file() ? survey.member_of(main()->file()->info().id) : nullptr;
  lookout_.watch(listing.members, family_.next_paths(live, listing));
  // The JVM has the empty file open, and will write to it whatever becomes of its name.
  if (waiting_.empty_live_file) lookout_.hold_empty(survey.open(*waiting_.empty_live_file));
}

}  // namespace gctail::tail
