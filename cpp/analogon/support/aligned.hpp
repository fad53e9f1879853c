// Arrays that start on a cache line, so that no vector load spans two.
#pragma once

#include <memory>
#include <new>
#include <vector>

#include "analogon/support/numbers.hpp"

namespace analogon {

template <class T>
struct LineAllocator {
  using value_type = T;
  static constexpr std::align_val_t kLine{64};

  LineAllocator() = default;
  template <class Other>
  LineAllocator(const LineAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t size) { return static_cast<T*>(::operator new(size * sizeof(T), kLine)); }
  void deallocate(T* data, std::size_t /*size*/) { ::operator delete(data, kLine); }
  bool operator==(const LineAllocator&) const = default;
};

template <class T>
using AlignedVector = std::vector<T, LineAllocator<T>>;

// Of fixed size. It is not initialised, so its pages are first touched by the threads that fill it.
template <class T>
class Aligned {
 public:
  Aligned() = default;
  explicit Aligned(Index size) : data_(LineAllocator<T>().allocate(size)) {}

  T* data() const { return data_.get(); }
  T& operator[](Index i) const { return data_.get()[i]; }

 private:
  struct Release {
    void operator()(T* data) const { LineAllocator<T>().deallocate(data, 0); }
  };
  std::unique_ptr<T, Release> data_;
};

}  // namespace analogon
