#include "agent/fleet/admission.h"

#include <algorithm>

#include "agent/fleet/jvm.h"
#include "agent/fleet/probe.h"
#include "base/files.h"

namespace gctail {

Nanos birth_of(const tail::Match& match) {
  const auto info = info_of(match.family_path);
  return info && info->id.born != 0 ? info->id.born : match.modified;
}

std::optional<Candidate> Admission::consider(const tail::Match& match, bool is_recent) {
  if (roster_.open_families.contains(match.family_path)) return std::nullopt;
  const auto entry = roster_.dormant.find(match.family_path);
  if (entry != roster_.dormant.end()) {
    entry->second.source = source_.path;
    if (!literal_ && match.modified <= entry->second.modified) return std::nullopt;
  }
  if (roster_.open_families.contains(resolved_path(match.family_path))) return std::nullopt;

  if (entry != roster_.dormant.end()) {
    Candidate candidate{entry->second, entry->second.position ? Standing::dormant : Standing::history};
    candidate.log.modified = match.modified;
    return candidate;
  }
  const auto standing = standing_of_unrecorded(match);
  if (!standing) return std::nullopt;
  Candidate candidate{{.family = match.family_path, .source = source_.path, .modified = match.modified}, *standing};
  if (is_recent || !candidate.is_history()) return candidate;
  lay_dormant(std::move(candidate.log));
  return std::nullopt;
}

// Nothing where it is being read under another name.
std::optional<Standing> Admission::standing_of_unrecorded(const tail::Match& match) {
  if (literal_) return skips_history_ ? Standing::history : Standing::fresh;
  const Known known = known_as(match.family_path);
  if (known == Known::being_read) return std::nullopt;
  if (skips_history_) return Standing::history;
  const Nanos horizon = source_.horizon;
  const bool is_past = horizon > 0 && (match.modified <= horizon || birth_of(match) < horizon);
  return known == Known::finished || is_past ? Standing::returned : Standing::fresh;
}

bool Admission::passes_probe(Candidate& candidate, bool may_displace) {
  const bool only_new = candidate.standing == Standing::returned || candidate.standing == Standing::dormant;
  if (literal_ || (!only_new && !may_displace)) return true;
  if (has_gc_line(candidate.log, candidate.start(), only_new, roster_.config.limits.max_line_bytes)) return true;
  lay_dormant(candidate.log);
  return false;
}

// Whether it has been read under any name, which tells a renamed or linked file from a new one.
Admission::Known Admission::known_as(const std::string& path) {
  if (!known_files_) {
    known_files_.emplace();
    for (const auto& [family, log] : roster_.dormant) note_files(log.position, Known::finished);
    for (const Jvm* jvm : roster_.jvms) {
      for (const auto& log : jvm->logs()) note_files(log->position(), Known::being_read);
    }
  }
  const auto info = info_of(path);
  const auto found = info ? known_files_->find({info->id.inode, info->id.born}) : known_files_->end();
  return found == known_files_->end() ? Known::no : found->second;
}

void Admission::note_files(const std::optional<tail::FollowerState>& position, Known if_unfinished) {
  if (!position) return;
  const auto note = [this](const tail::FileMark& mark, Known status) {
    // Without a birth time, a reused inode would pass for the old file.
    if (mark.born == 0) return;
    Known& known = (*known_files_)[{mark.inode, mark.born}];
    known = std::max(known, status);
  };
  for (const tail::FileMark& mark : position->finished_files) note(mark, Known::finished);
  for (const tail::StreamState& stream : position->streams) note(stream.file, if_unfinished);
}

void Admission::lay_dormant(DormantLog log) {
  DormantLog& entry = roster_.dormant[log.family];
  entry = std::move(log);
  roster_.has_unsaved_changes = true;
}

}  // namespace gctail
