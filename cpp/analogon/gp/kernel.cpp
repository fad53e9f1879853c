#include "analogon/gp/kernel.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "analogon/gp/eigen_view.hpp"
#include "analogon/simd/covariance_loops.hpp"
#include "analogon/support/errors.hpp"

namespace analogon::gp {
namespace {

using simd::Profile;

constexpr Index kMostFactors = 16;

const simd::CovarianceLoops& loops() { return simd::loops<simd::CovarianceLoops>(); }

// A periodic factor is a squared exponential of each input's cosine and sine.
Profile profile_of(Shape shape) {
  switch (shape) {
    case Shape::matern12:
      return Profile::matern12;
    case Shape::matern32:
      return Profile::matern32;
    case Shape::matern52:
      return Profile::matern52;
    case Shape::linear:
      return Profile::dot;
    case Shape::squared_exponential:
    case Shape::periodic:
      break;
  }
  return Profile::gaussian;
}

Index coordinates(const Factor& factor) {
  return std::ssize(factor.inputs) * (factor.shape == Shape::periodic ? 2 : 1);
}

// The coordinates of a periodic factor are followed by their derivatives in log(period).
Index feature_count(const Factor& factor) {
  return coordinates(factor) * (factor.shape == Shape::periodic ? 2 : 1);
}

void write_features(const Factor& factor, Table x, Values anchor, Block out) {
  const Index count = std::ssize(factor.inputs);
  for (Index j = 0; j < count; ++j) {
    const Index input = factor.inputs[j];
    const double scale = 1 / factor.lengths[factor.length_index(j)];
    const double origin = factor.shape == Shape::linear ? factor.origin[j] : anchor[input];
    for (Index i = 0; i < x.rows; ++i) {
      const double offset = x.row(i)[input] - origin;
      if (factor.shape != Shape::periodic) {
        out(i, j) = offset * scale;
        continue;
      }
      const double angle = 2 * std::numbers::pi * (offset / factor.period);
      out(i, j) = std::cos(angle) * scale;
      out(i, count + j) = std::sin(angle) * scale;
      out(i, 2 * count + j) = angle * out(i, count + j);
      out(i, 3 * count + j) = -angle * out(i, j);
    }
  }
}

simd::Pairs pairs_of(const Kernel& kernel, Index factor, Block a, Block b) {
  Index first = 0;
  for (Index f = 0; f < factor; ++f) first += feature_count(kernel.factors[f]);
  return {a.column(first),
          a.rows,
          a.stride,
          b.column(first),
          b.rows,
          b.stride,
          coordinates(kernel.factors[factor])};
}

void evaluate_factor(const Kernel& kernel, Index f, Block a, Block b, Block tile) {
  const Factor& factor = kernel.factors[f];
  loops().evaluate(profile_of(factor.shape), pairs_of(kernel, f, a, b), factor.variance, tile.data,
                   tile.stride);
}

std::vector<Matrix> evaluate_factors(const Kernel& kernel, Block a, Block b) {
  std::vector<Matrix> tiles;
  for (Index f = 0; f < std::ssize(kernel.factors); ++f) {
    evaluate_factor(kernel, f, a, b, tiles.emplace_back(a.rows, b.rows));
  }
  return tiles;
}

void multiply_cells(Block tile, Block by) { view(tile) *= view(by); }

// The sum of the terms; or, given a factor, its derivative in that factor's value.
void combine(const Kernel& kernel, const std::vector<Matrix>& tiles, Index without, Block sum) {
  sum.fill(0);
  const Matrix product(sum.rows, sum.columns);
  for (const auto& term : kernel.terms) {
    if (without >= 0 && std::ranges::find(term, without) == term.end()) continue;
    product.fill(1);
    for (const Index f : term) {
      if (f != without) multiply_cells(product, tiles[f]);
    }
    sum.add(1, product);
  }
}

void add_factor_gradient(const Factor& factor, const simd::Pairs& pairs, Block weights,
                         double* gradient) {
  const double variance = factor.variance;
  gradient[0] += variance * loops().differentiate(profile_of(factor.shape), pairs, weights.data,
                                                  weights.stride);
  for (Index f = 0; f < pairs.features; ++f) {
    const double sum = factor.shape == Shape::linear
                           ? loops().weigh_products(pairs, f, weights.data, weights.stride)
                           : loops().weigh_gaps(pairs, f, f, weights.data, weights.stride);
    gradient[1 + factor.length_index(f % std::ssize(factor.inputs))] -= 2 * variance * sum;
    if (factor.shape != Shape::periodic) continue;
    gradient[1 + factor.lengths.size()] +=
        2 * variance *
        loops().weigh_gaps(pairs, f, pairs.features + f, weights.data, weights.stride);
  }
}

void check_positive(double value, const char* name, bool complete) {
  require((value >= 1e-250 && value <= 1e250) || (!complete && std::isnan(value)), "the kernel's ",
          name, " is ", value, "; give a positive number between 1e-250 and 1e250");
}

}  // namespace

void Kernel::check(Index inputs, bool complete) const {
  const Index count = std::ssize(factors);
  require(count >= 1 && count <= kMostFactors && !terms.empty(), "the kernel has ", count,
          " parts; give 1 to ", kMostFactors);
  for (const auto& term : terms) {
    require(!term.empty(), "a term of the kernel is empty");
    for (const Index f : term) require(f >= 0 && f < count, "the kernel has no part ", f);
  }
  for (const Factor& factor : factors) {
    require(!factor.inputs.empty(), "the kernel reads no inputs; give at least one");
    for (const Index input : factor.inputs) {
      require(input >= 0 && input < inputs, "the kernel reads input ", input, ", but X has ",
              inputs, " columns, counted from 0");
    }
    require(factor.lengths.size() == 1 || factor.lengths.size() == factor.inputs.size(),
            "the kernel has ", factor.lengths.size(), " lengths for ", factor.inputs.size(),
            " inputs; give one length, or one for each input");
    check_positive(factor.variance, "variance", complete);
    for (const double length : factor.lengths) check_positive(length, "length", complete);
    if (factor.shape == Shape::periodic) check_positive(factor.period, "period", complete);
    if (factor.shape != Shape::linear) continue;
    require(factor.origin.size() == factor.inputs.size(), "the kernel has ", factor.origin.size(),
            " origins for ", factor.inputs.size(), " inputs; give one, or one for each input");
    for (const double origin : factor.origin) {
      require(std::isfinite(origin) || (!complete && std::isnan(origin)), "the kernel's origin is ",
              origin, "; give a finite number");
    }
  }
}

std::vector<double> Kernel::parameters() const {
  std::vector<double> values;
  for (const Factor& factor : factors) {
    values.push_back(factor.variance);
    for (const double length : factor.lengths) values.push_back(length);
    if (factor.shape == Shape::periodic) values.push_back(factor.period);
  }
  return values;
}

void Kernel::set_parameters(Values values) {
  auto next = values.begin();
  for (Factor& factor : factors) {
    factor.variance = *next++;
    for (double& length : factor.lengths) length = *next++;
    if (factor.shape == Shape::periodic) factor.period = *next++;
  }
}

Index Kernel::parameter_count() const {
  Index count = 0;
  for (const Factor& factor : factors) count += factor.parameter_count();
  return count;
}

bool Kernel::leads(Index factor) const {
  return std::ranges::any_of(terms, [&](const auto& term) { return term.front() == factor; });
}

Matrix Kernel::features(Table x, Values anchor) const {
  Index count = 0;
  for (const Factor& factor : factors) count += feature_count(factor);
  Matrix result(x.rows, count);
  Index first = 0;
  for (const Factor& factor : factors) {
    write_features(factor, x, anchor, result.column_range(first, feature_count(factor)));
    first += feature_count(factor);
  }
  return result;
}

void Kernel::evaluate(Block a, Block b, Block tile) const {
  // The loops run down a column, and a single row is laid out like one.
  if (a.rows == 1 && b.rows > 1 && tile.stride == 1) {
    return evaluate(b, a, {tile.data, b.rows, 1, b.rows});
  }
  if (factors.size() == 1) return evaluate_factor(*this, 0, a, b, tile);
  constexpr Index kStrip = 64;  // keeps the factors' tiles in cache
  for (Index first = 0; first < b.rows; first += kStrip) {
    const Index count = std::min(kStrip, b.rows - first);
    combine(*this, evaluate_factors(*this, a, b.row_range(first, count)), -1,
            tile.column_range(first, count));
  }
}

double Kernel::diagonal(Values x) const {
  double sum = 0;
  for (const auto& term : terms) {
    double product = 1;
    for (const Index f : term) {
      const Factor& factor = factors[f];
      product *= factor.variance;
      if (factor.shape != Shape::linear) continue;
      double norm = 0;
      for (Index j = 0; j < std::ssize(factor.inputs); ++j) {
        norm += square((x[factor.inputs[j]] - factor.origin[j]) /
                       factor.lengths[factor.length_index(j)]);
      }
      product *= norm;
    }
    sum += product;
  }
  return sum;
}

double Kernel::mean_diagonal(Table x) const {
  const auto is_linear = [](const Factor& factor) { return factor.shape == Shape::linear; };
  if (std::ranges::none_of(factors, is_linear)) return diagonal(x.row(0));
  double sum = 0;
  for (Index i = 0; i < x.rows; ++i) sum += diagonal(x.row(i));
  return sum / x.rows;
}

void Kernel::add_gradient(Block a, Block b, Block weights, std::span<double> gradient) const {
  if (factors.size() == 1) {
    return add_factor_gradient(factors[0], pairs_of(*this, 0, a, b), weights, gradient.data());
  }
  const std::vector<Matrix> tiles = evaluate_factors(*this, a, b);
  const Matrix share(a.rows, b.rows);
  double* next = gradient.data();
  for (Index f = 0; f < std::ssize(factors); ++f) {
    combine(*this, tiles, f, share);
    multiply_cells(share, weights);
    add_factor_gradient(factors[f], pairs_of(*this, f, a, b), share, next);
    next += factors[f].parameter_count();
  }
}

}  // namespace analogon::gp
