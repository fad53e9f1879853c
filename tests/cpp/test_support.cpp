#include <doctest.h>

#include <stdexcept>
#include <vector>

#include "analogon/learn/outliers.hpp"
#include "analogon/support/archive.hpp"
#include "analogon/support/buffer.hpp"
#include "analogon/support/parallel.hpp"

namespace analogon::support_tests {

TEST_CASE("an archive reads what it wrote, and refuses what does not fit") {
  State state;
  Buffer<double> written;
  for (int i = 0; i < 100; ++i) written.push_back(i);
  written.drop_front(10);
  Index count = 7;
  Archive::writing(state).scope("part").growing("values", written);
  Archive::writing(state).value("count", count, 0, 10);

  const Archive archive = Archive::reading(state);
  std::vector<double> read;
  CHECK_THROWS_AS(archive.scope("part").fixed("values", read), std::invalid_argument);
  archive.scope("part").growing("values", read);
  CHECK(read == std::vector<double>(written.begin(), written.end()));
  CHECK_THROWS_AS(archive.value("count", count, 0, 6), std::invalid_argument);
  CHECK_THROWS_AS(archive.growing("count", read), std::invalid_argument);
  CHECK_THROWS_AS(archive.growing("absent", read), std::invalid_argument);
}

TEST_CASE("a buffer keeps its values as it grows from the heap into pages of its own") {
  Buffer<Index> numbers;
  for (Index size = 1; size < 1'000'000; size *= 3) numbers.resize(size, size);
  const Buffer<Index> copied = numbers;
  for (Index size = 1; size < 1'000'000; size *= 3) CHECK(copied[size - 1] == size);
}

TEST_CASE("the extent of many values is that of adding them one by one") {
  std::vector<double> values;
  Extent slow;
  for (int i = 0; i < 20; ++i) {
    CHECK(Extent::of(values).low == slow.low);
    CHECK(Extent::of(values).high == slow.high);
    slow.add(values.emplace_back(i % 3 == 0 ? kMissing : i * (i % 2 - 0.5)));
  }
}

TEST_CASE("parallel_for does each task once and hands back an exception") {
  std::vector<int> done(1000);
  parallel_for(1000, 3, [&](Index task, int) { ++done[task]; });
  CHECK(done == std::vector<int>(1000, 1));
  const auto failing = [](Index task, int) {
    if (task == 50) throw std::runtime_error("failed");
  };
  CHECK_THROWS_AS(parallel_for(100, 3, failing), std::runtime_error);
}

}  // namespace analogon::support_tests
