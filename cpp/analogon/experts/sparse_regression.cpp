#include "analogon/experts/sparse_regression.hpp"

#include "analogon/experts/nested_regression.hpp"
#include "analogon/simd/vector_loops.hpp"

namespace analogon {

SparseRegression::SparseRegression(std::vector<Index> groups, std::vector<Prices> prices,
                                   double forgetting)
    : groups_(std::move(groups)),
      prices_(std::move(prices)),
      moments_(std::ssize(groups_), forgetting),
      coefficients_(prices_.size()) {}

void SparseRegression::learn(Values features, double target, double weight) {
  if (weight > 0 && moments_.add(features, target, weight)) solve();
}

double SparseRegression::predict(Index model, Values features) const {
  double sum = 0;
  for (std::size_t i = 0; i < coefficients_[model].size(); ++i) {
    sum += coefficients_[model][i] * features[chosen_[i]];
  }
  return sum;
}

// Elimination with the pivot chosen at each step. Only the chosen rows are ever formed.
void SparseRegression::solve() {
  constexpr double kDependent = 1e-9;
  constexpr double kRowsPerFeature = 7;
  const auto& loops = simd::loops<simd::VectorLoops>();
  const Index target = moments_.features();
  const Index width = target + 1;
  const auto most =
      static_cast<Index>(std::min<double>(kMostChosen, moments_.rows() / kRowsPerFeature));

  // What is left of each column's sum of squares, and of its product with the target.
  std::vector<double> squares(width);
  std::vector<double> products(width);
  for (Index j = 0; j < width; ++j) {
    squares[j] = moments_.at(j, j);
    products[j] = moments_.at(j, target);
  }
  std::vector<double> rows;
  std::vector<double> inverses;
  std::vector<Index> orders(models());
  std::vector<bool> admitted(target);  // by group
  chosen_.clear();

  for (Index next = 0, open = 0; std::ssize(chosen_) < most && squares[next] > 0;) {
    const Index k = std::ssize(chosen_);
    rows.resize((k + 1) * width);
    double* row = &rows[k * width];
    for (Index j = 0; j < width; ++j) row[j] = moments_.at(next, j);
    for (Index i = 0; i < k; ++i) {
      loops.add_scaled(row, -rows[i * width + next] * inverses[i], &rows[i * width], width);
    }
    chosen_.push_back(next);
    inverses.push_back(1 / squares[next]);
    std::fill(orders.begin() + open, orders.end(), k + 1);

    admitted[groups_[next]] = true;
    for (Index j = 0; j < width; ++j) {
      squares[j] -= row[j] * inverses[k] * row[j];
      products[j] -= row[j] * inverses[k] * row[target];
    }
    const auto gain = [&](Index j) {
      return squares[j] > kDependent * moments_.at(j, j) ? products[j] / squares[j] * products[j]
                                                         : 0;
    };
    for (; open < models(); ++open) {
      double best_value = 0;
      for (Index j = 0; j < target; ++j) {
        const double value =
            gain(j) / (admitted[groups_[j]] ? prices_[open].further : prices_[open].first);
        // A later feature must win clearly, so that rounding does not choose between equals.
        if (value > best_value * (1 + 1e-6)) {
          best_value = value;
          next = j;
        }
      }
      const double left =
          std::max(squares[target] - gain(next), kDependent * moments_.at(target, target));
      if (best_value > 0 && best_value * (moments_.rows() - static_cast<double>(k + 2)) > left)
        break;
    }
    if (open == models()) break;
  }

  const Index count = std::ssize(chosen_);
  std::vector<double> triangle(count * count);
  for (Index i = 0; i < count; ++i) {
    for (Index j = i; j < count; ++j) triangle[i * count + j] = rows[i * width + chosen_[j]];
  }
  for (Index model = 0; model < models(); ++model) {
    coefficients_[model].resize(orders[model]);
    for (Index i = 0; i < orders[model]; ++i) coefficients_[model][i] = rows[i * width + target];
    back_substitute(triangle.data(), count, inverses.data(), coefficients_[model]);
  }
}

void SparseRegression::serialize(const Archive& archive) {
  moments_.serialize(archive);
  archive.growing("chosen", chosen_);
  archive.check(
      std::ranges::all_of(chosen_, [&](Index j) { return 0 <= j && j < moments_.features(); }),
      "chosen");
  for (Index model = 0; model < models(); ++model) {
    const Archive part = archive.scope("model", model);
    part.growing("coefficients", coefficients_[model]);
    part.check(coefficients_[model].size() <= chosen_.size(), "coefficients");
  }
}

}  // namespace analogon
