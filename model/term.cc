#include "model/term.h"

#include <algorithm>
#include <bit>

#include "base/swar.h"

namespace gctail {
namespace {

// The length and both ends of the text tell the rows apart well enough, and cost the same for any text.
std::uint64_t hash_of(std::string_view text) {
  constexpr std::uint64_t kMix = 0x9E3779B97F4A7C15;
  const Word head = first_word(text);
  const Word tail = text.size() > kWordSize ? word_at(&text[text.size() - kWordSize]) : 0;
  return ((head + text.size()) * kMix ^ tail) * kMix >> 40;
}

}  // namespace

TermTable::TermTable(std::initializer_list<Group> groups) : terms_{{.name = "other"}} {
  std::size_t row_count = 1;
  for (const Group& group : groups) row_count += group.rows.size();
  slots_.resize(std::bit_ceil(row_count * 4));

  for (const Group& group : groups) {
    for (const TermRow& row : group.rows) {
      const auto id = find_name(row.name).value_or(static_cast<std::uint16_t>(terms_.size()));
      if (id == terms_.size()) terms_.push_back({row.name, group.term_class});
      Spelling& slot = slots_[slot_of(row.text)];
      if (slot.text.empty()) slot = {row.text, id};
    }
  }
}

std::size_t TermTable::slot_of(std::string_view text) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t index = hash_of(text) & mask;
  while (!slots_[index].text.empty() && !same_text(slots_[index].text, text)) index = (index + 1) & mask;
  return index;
}

std::optional<std::uint16_t> TermTable::find_name(std::string_view name) const {
  const auto found = std::ranges::find(terms_, name, &Meaning::name);
  if (found == terms_.end()) return std::nullopt;
  return static_cast<std::uint16_t>(found - terms_.begin());
}

}  // namespace gctail
