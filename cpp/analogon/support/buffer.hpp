// A growing array of plain values for things as long as the history.
//
// A large block grows by remapping its pages. std::vector would copy it, and stall one step of a
// live loop for milliseconds.
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

#include "analogon/support/numbers.hpp"
#include "analogon/support/platform.hpp"

namespace analogon {

template <class T>
  requires std::is_trivially_copyable_v<T>
class Buffer {
 public:
  using value_type = T;

  Buffer() = default;
  Buffer(const Buffer& other) {
    reserve(other.size_);
    std::copy_n(other.data_, other.size_, data_);
    size_ = other.size_;
  }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() { platform::free_block(data_, capacity_ * sizeof(T)); }

  Index size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& operator[](Index i) { return data_[i]; }
  const T& operator[](Index i) const { return data_[i]; }

  void push_back(T value) {
    reserve(size_ + 1);
    data_[size_++] = value;
  }
  void resize(Index size, T fill = T{}) {
    reserve(size);
    if (size > size_) std::fill(data_ + size_, data_ + size, fill);
    size_ = size;
  }
  void clear() { size_ = 0; }  // keeps the memory
  void drop_front(Index count) {
    std::copy(data_ + count, data_ + size_, data_);
    size_ -= count;
  }
  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

 private:
  void reserve(Index size) {
    if (size <= capacity_) return;
    const Index capacity = std::max<Index>({size, capacity_ + capacity_ / 2, 16});
    void* grown = platform::grow_block(data_, capacity_ * sizeof(T), capacity * sizeof(T));
    if (grown == nullptr) throw std::bad_alloc();
    data_ = static_cast<T*>(grown);
    capacity_ = capacity;
  }

  T* data_ = nullptr;
  Index size_ = 0;
  Index capacity_ = 0;
};

}  // namespace analogon
