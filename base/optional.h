// std::optional for times, sizes and counts, in half the room.
//
// Events are made mostly of optional numbers. std::optional keeps a flag beside each value, which makes an event twice
// as slow to clear and to copy. This class lets the lowest integer mean "empty" instead, so it cannot hold that value.
#pragma once

#include <cassert>
#include <compare>
#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>

namespace gctail {

template <std::same_as<std::int64_t> T>
class Optional {
 public:
  using value_type = T;

  constexpr Optional() = default;
  constexpr Optional(std::nullopt_t /*none*/) {}
  constexpr Optional(T value) : value_(value) {}
  constexpr Optional(std::optional<T> value) : value_(value.value_or(kNone)) {}

  constexpr bool has_value() const { return value_ != kNone; }
  constexpr explicit operator bool() const { return has_value(); }
  constexpr T operator*() const {
    assert(has_value());
    return value_;
  }
  constexpr T& operator*() {
    assert(has_value());
    return value_;
  }
  constexpr T value_or(T other) const { return has_value() ? value_ : other; }
  constexpr void reset() { value_ = kNone; }
  constexpr T& emplace(T value) { return value_ = value; }

  // An empty one is less than any other.
  friend constexpr auto operator<=>(Optional, Optional) = default;

 private:
  static constexpr T kNone = std::numeric_limits<T>::min();

  T value_ = kNone;
};

// Matches both Optional and std::optional.
template <class T>
concept AnyOptional = requires(T optional) { optional.has_value(); };

}  // namespace gctail
