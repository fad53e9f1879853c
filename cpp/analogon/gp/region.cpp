#include "analogon/gp/region.hpp"

#include <cmath>

#include "analogon/gp/matrix.hpp"

namespace analogon::gp {

Grid Grid::through(std::vector<double> points, Index inputs) {
  const Index size = std::ssize(points) / inputs;
  std::vector<double> weights(size, 1.0 / size);
  if (inputs == 1) std::sort(points.begin(), points.end());
  for (Index i = 0; inputs == 1 && points.back() > points.front() && i < size; ++i) {
    weights[i] = (points[std::min(i + 1, size - 1)] - points[std::max<Index>(i - 1, 0)]) /
                 (2 * (points.back() - points.front()));
  }
  return {std::move(points), std::move(weights)};
}

Region Region::around(Table x) {
  Region box{std::vector<Range>(x.columns)};
  for (Index i = 0; i < x.rows; ++i) {
    for (Index j = 0; j < x.columns; ++j) box.sides[j].include(x.row(i)[j]);
  }
  return box;
}

Region Region::warped(const Warp& warp) const {
  std::vector<double> corners;
  for (const auto end : {&Range::lower, &Range::upper}) {
    for (const Range& side : sides) corners.push_back(side.*end);
  }
  const Index inputs = std::ssize(sides);
  return around(as_table(warp.apply(as_table(corners, inputs)), inputs));
}

Region Region::common_to(Region box, const Region& other) {
  for (std::size_t j = 0; j < box.sides.size(); ++j) {
    const Range one = box.sides[j], two = other.sides[j];
    box.sides[j] = {std::max(one.lower, two.lower), std::min(one.upper, two.upper)};
    if (box.sides[j].lower <= box.sides[j].upper) continue;
    box.sides[j] = {std::min(one.lower, two.lower), std::max(one.upper, two.upper)};
  }
  return box;
}

// In d dimensions, point i is frac(1/2 + i / phi^j) for j = 1..d, where phi^(d + 1) = phi + 1.
Grid Region::grid(Index size) const {
  const Index inputs = std::ssize(sides);
  double phi = 2;
  for (int step = 0; step < 60; ++step) phi = std::pow(1 + phi, 1.0 / (inputs + 1));
  std::vector<double> points(size * inputs);
  for (Index j = 0; j < inputs; ++j) {
    const double turn = std::pow(phi, -1.0 - j);
    for (Index i = 0; i < size; ++i) {
      const double share =
          inputs == 1 && size > 1 ? i / (size - 1.0) : std::fmod(0.5 + i * turn, 1);
      points[i * inputs + j] = std::lerp(sides[j].lower, sides[j].upper, share);
    }
  }
  return Grid::through(std::move(points), inputs);
}

bool Region::holds_any(Table x) const {
  for (Index i = 0; i < x.rows; ++i) {
    Index j = 0;
    while (j < x.columns && sides[j].lower <= x.row(i)[j] && x.row(i)[j] <= sides[j].upper) ++j;
    if (j == x.columns) return true;
  }
  return false;
}

double Region::distance(Table x, Values point) const {
  double nearest = kInfinity;
  for (Index i = 0; i < x.rows; ++i) {
    double gap = 0;
    for (Index j = 0; j < x.columns && gap < nearest; ++j) {
      const double width = sides[j].upper - sides[j].lower;
      if (width > 0) gap = std::max(gap, std::abs(x.row(i)[j] - point[j]) / width);
    }
    nearest = std::min(nearest, gap);
  }
  return nearest;
}

bool Region::near_any(Table x, Values point) const {
  return distance(x, point) <= std::pow(0.1, 1.0 / x.columns) / 2;
}

bool Region::well_outside(const Region& box, Values point) const {
  for (std::size_t j = 0; j < sides.size(); ++j) {
    const double margin = (sides[j].upper - sides[j].lower) / 20;
    if (point[j] < box.sides[j].lower - margin || point[j] > box.sides[j].upper + margin)
      return true;
  }
  return false;
}

}  // namespace analogon::gp
