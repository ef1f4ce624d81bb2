// Containers with a fixed capacity and no heap, for state that log content must not be able to grow.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace gctail {

template <class T, std::size_t Capacity>
class BoundedVector {
 public:
  using value_type = T;

  // Returns false, and adds nothing, if the vector is full.
  bool push_back(const T& item) {
    if (full()) return false;
    items_[size_++] = item;
    return true;
  }
  void pop_back() { --size_; }
  void erase(T* item) {
    std::move(item + 1, end(), item);
    --size_;
  }
  void clear() { size_ = 0; }

  std::size_t size() const { return size_; }
  static constexpr std::size_t max_size() { return Capacity; }
  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == Capacity; }

  T& operator[](std::size_t index) { return items_[index]; }
  const T& operator[](std::size_t index) const { return items_[index]; }
  T& front() { return items_[0]; }
  const T& front() const { return items_[0]; }
  T& back() { return items_[size_ - 1]; }
  const T& back() const { return items_[size_ - 1]; }
  T* begin() { return items_.data(); }
  T* end() { return items_.data() + size_; }
  const T* begin() const { return items_.data(); }
  const T* end() const { return items_.data() + size_; }

 private:
  std::array<T, Capacity> items_{};
  std::size_t size_ = 0;
};

template <std::size_t Capacity>
class BoundedString {
 public:
  // Keeps the first Capacity bytes.
  void assign(std::string_view text) { size_ = text.copy(bytes_.data(), Capacity); }
  std::string_view view() const { return {bytes_.data(), size_}; }
  bool empty() const { return size_ == 0; }

 private:
  std::array<char, Capacity> bytes_{};
  std::size_t size_ = 0;
};

}  // namespace gctail
