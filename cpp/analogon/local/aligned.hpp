// An array of fixed size that starts on a cache line. It is not initialised, so its pages are
// first touched by the threads that fill it.
#pragma once

#include <memory>
#include <new>

#include "analogon/support/numbers.hpp"

namespace analogon::local {

template <class T>
class Aligned {
 public:
  Aligned() = default;
  explicit Aligned(Index size) : data_(static_cast<T*>(::operator new(size * sizeof(T), kLine))) {}

  T* data() const { return data_.get(); }
  T& operator[](Index i) const { return data_.get()[i]; }

 private:
  static constexpr std::align_val_t kLine{64};
  struct Release {
    void operator()(T* data) const { ::operator delete(data, kLine); }
  };
  std::unique_ptr<T, Release> data_;
};

}  // namespace analogon::local
