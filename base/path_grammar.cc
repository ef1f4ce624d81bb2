#include "base/path_grammar.h"

#include <algorithm>
#include <utility>

#include "base/cursor.h"

namespace gctail {
namespace {

// Each token has its shape beside it, and comes before any shorter token that it starts with.
constexpr std::pair<std::string_view, std::string_view> kJvmTokens[] = {{"%jobid", kAnyShape},
                                                                        {"%tick", kNumberShape},
                                                                        {"%asid", kAnyShape},
                                                                        {"%job", kAnyShape},
                                                                        {"%pid", kNumberShape},
                                                                        {"%uid", kAnyShape},
                                                                        {"%hn", kAnyShape},
                                                                        {"%p", kNumberShape},
                                                                        {"%t", "9999-99-99_99-99-99"},
                                                                        {"%Y", "9999"},
                                                                        {"%y", "99"},
                                                                        {"%m", "99"},
                                                                        {"%d", "99"},
                                                                        {"%H", "99"},
                                                                        {"%M", "99"},
                                                                        {"%S", "99"}};

PathPiece first_piece(std::string_view text) {
  text = text.substr(0, text.find('/', 1));
  const auto piece = [&](PieceKind kind, std::size_t size, std::string_view value) {
    return PathPiece{kind, std::string(text.substr(0, size)), std::string(value)};
  };
  if (text[0] == '\\' && text.size() > 1) return piece(PieceKind::text, 2, text.substr(1, 1));
  if (text[0] == '*') return piece(PieceKind::any, 1, "");
  if (text[0] == '?') return piece(PieceKind::one_of, 1, "?");
  if (const std::size_t end = text.find(']', 2); text[0] == '[' && end != std::string_view::npos) {
    return piece(PieceKind::one_of, end + 1, text.substr(0, end + 1));
  }
  if (Cursor cursor(text); cursor.eat('{')) {
    const auto label = cursor.until('}');
    if (label && is_identifier(*label)) return piece(PieceKind::capture, label->size() + 2, *label);
  }
  for (const std::string_view token : {"%seq", "#"}) {
    if (text.starts_with(token)) return piece(PieceKind::sequence, token.size(), token);
  }
  for (const auto& [token, shape] : kJvmTokens) {
    if (text.starts_with(token)) return piece(PieceKind::token, token.size(), shape);
  }
  return piece(PieceKind::text, 1, text.substr(0, 1));
}

}  // namespace

std::vector<PathPiece> parse_path(std::string_view path) {
  std::vector<PathPiece> pieces;
  while (!path.empty()) path.remove_prefix(pieces.emplace_back(first_piece(path)).spelling.size());
  return pieces;
}

std::vector<PathPiece> parse_name(std::string_view name, std::string_view path) {
  std::vector<PathPiece> pieces;
  for (; !name.empty(); name.remove_prefix(pieces.back().spelling.size())) {
    PathPiece& piece = pieces.emplace_back(first_piece(name));
    if (piece.kind == PieceKind::capture || piece.spelling == "\\}") continue;
    if (piece.spelling == "\\{") {
      const PathPiece next = first_piece(name.substr(1));
      if (next.kind != PieceKind::capture || path.find(next.spelling) == std::string_view::npos) continue;
    }
    piece = {.spelling = {name[0]}, .value = {name[0]}};
  }
  return pieces;
}

bool has_wildcard(std::string_view path) {
  return std::ranges::any_of(parse_path(path), [](const PathPiece& piece) {
    return piece.kind == PieceKind::any || piece.kind == PieceKind::one_of || piece.spelling == "[";
  });
}

bool has_capture(std::string_view path) {
  return std::ranges::count(parse_path(path), PieceKind::capture, &PathPiece::kind) > 0;
}

bool is_identifier(std::string_view name) {
  return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, [](char c) {
    return c == '_' || is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  });
}

std::string escaped(std::string_view text) {
  std::string path;
  for (const char c : text) {
    if (std::string_view("*?[{%\\").find(c) != std::string_view::npos) path += '\\';
    path += c;
  }
  return path;
}

}  // namespace gctail
