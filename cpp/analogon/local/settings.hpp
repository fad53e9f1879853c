// What defines a local estimator, apart from its rows.
#pragma once

#include <cstdint>
#include <vector>

#include "analogon/local/asinh_transform.hpp"
#include "analogon/support/aligned.hpp"
#include "analogon/support/job.hpp"

namespace analogon::local {

enum class Method : std::uint8_t { neighbors, box, epanechnikov, gaussian, partition };

constexpr bool is_kernel(Method method) {
  return method != Method::neighbors && method != Method::partition;
}

inline constexpr Index kMostRows = 100'000'000;
inline constexpr Index kMostColumns = 100'000;
inline constexpr double kLargest = 1e100;  // of any input, so that sums of squares stay finite

struct Settings {
  Method method = Method::neighbors;
  bool labelled = false;  // the targets are labels 0, 1, ...
  double size = 1;        // k, the bandwidth or a cube's side
  // Column j is measured as (transforms[j](x) - centre[j]) * scale[j]. All three are empty for
  // columns as they are.
  std::vector<double> centre, scale;
  std::vector<AsinhTransform> transforms{};
};

// Rows as the points between which distances are taken: scaled, and for a partition replaced by
// the number of their cube. Then a cube's rows are a query's nearest points, all tied, and an empty
// cube gets the rows of the nearest cubes that have any.
class Points {
 public:
  Points(const Settings& settings, Table rows, Job& job);  // may borrow `rows`
  Table table() const { return table_; }

 private:
  Aligned<double> storage_;
  Table table_;
};

// The position of the first value that is NaN or beyond kLargest; -1 if there is none.
Index first_unusable(Values values);

}  // namespace analogon::local
