#include "tail/find/name_pattern.h"

#include <fnmatch.h>

#include <algorithm>

#include "base/cursor.h"

namespace gctail::tail {
namespace {

bool is_all_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

bool fits_piece(const PathPiece& piece, std::string_view text) {
  if (piece.kind == PieceKind::text) return text == piece.value;
  if (piece.kind == PieceKind::one_of) return fnmatch(piece.value.c_str(), std::string(text).c_str(), 0) == 0;
  if (piece.kind == PieceKind::sequence) return is_all_digits(text) || text == piece.value;
  if (piece.kind != PieceKind::token) return true;
  if (piece.value == kAnyShape) return !text.empty();
  // JDK 8 writes "pid" before the number.
  if (piece.value == kNumberShape) return is_all_digits(text.substr(text.starts_with("pid") ? 3 : 0));
  return std::ranges::equal(text, piece.value,
                            [](char c, char shape) { return shape == '9' ? is_digit(c) : c == shape; });
}

// Gives each piece as little of the name as it can. It remembers failures, so that no pattern takes exponential time.
struct PieceMatcher {
  bool match(std::size_t index, std::size_t at) {
    if (index == pieces.size()) return at == name.size();
    const std::size_t state = index * (name.size() + 1) + at;
    if (has_failed[state]) return false;
    const PathPiece& piece = pieces[index];
    const bool is_fixed = piece.kind == PieceKind::text || piece.kind == PieceKind::one_of;
    const std::size_t shortest = piece.kind == PieceKind::text ? piece.value.size() : is_fixed ? 1 : 0;
    const std::size_t last = is_fixed ? std::min(at + shortest, name.size()) : name.size();
    for (std::size_t end = at + shortest; end <= last; ++end) {
      parts[index] = name.substr(at, end - at);
      if (fits_piece(piece, parts[index]) && match(index + 1, end)) return true;
    }
    has_failed[state] = true;
    return false;
  }

  const std::vector<PathPiece>& pieces;
  std::string_view name;
  std::vector<std::string_view> parts = std::vector<std::string_view>(pieces.size());
  std::vector<bool> has_failed = std::vector<bool>(pieces.size() * (name.size() + 1));
};

}  // namespace

NamePattern::NamePattern(std::string_view text, bool is_file) {
  for (PathPiece& piece : parse_path(text)) {
    if (piece.kind == PieceKind::sequence && !is_file) piece.kind = PieceKind::text;
    if (piece.kind == PieceKind::text && !pieces_.empty() && pieces_.back().kind == PieceKind::text) {
      pieces_.back().value += piece.value;
    } else {
      pieces_.push_back({.kind = piece.kind, .value = piece.value});
    }
  }
}

bool NamePattern::is_literal() const {
  return std::ranges::all_of(pieces_, [](const PathPiece& piece) {
    return piece.kind == PieceKind::text || piece.kind == PieceKind::sequence;
  });
}

std::string NamePattern::literal() const {
  std::string text;
  for (const PathPiece& piece : pieces_) text += piece.value;
  return text;
}

std::optional<NameMatch> NamePattern::match(std::string_view name) const {
  // As in a shell, a wildcard does not match the leading dot of a hidden name.
  const bool opens_with_text = !pieces_.empty() && pieces_.front().kind == PieceKind::text;
  if (opens_with_text ? !name.starts_with(pieces_.front().value) : name.starts_with('.')) return std::nullopt;
  PieceMatcher matcher{pieces_, name};
  if (!matcher.match(0, 0)) return std::nullopt;
  NameMatch match{.pinned = is_literal() ? name.size() : 0};
  std::size_t at = 0;
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    const PathPiece& piece = pieces_[i];
    const std::string_view part = matcher.parts[i];
    at += part.size();
    if (piece.kind == PieceKind::capture) match.captures[piece.value] = part;
    if (piece.kind >= PieceKind::capture) match.pinned = std::max(match.pinned, at);
    match.with_sequence += piece.kind == PieceKind::sequence ? piece.value : part;
    const bool varies =
        piece.kind == PieceKind::sequence || (piece.kind == PieceKind::token && piece.value != kAnyShape);
    match.without_run += varies ? "%seq" : part;
  }
  return match;
}

}  // namespace gctail::tail
