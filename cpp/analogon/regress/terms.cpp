#include "analogon/regress/terms.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <cmath>
#include <numeric>

#include "analogon/match/quantizer.hpp"
#include "analogon/support/saved.hpp"

namespace analogon::regress {
namespace {

using Eigen::MatrixXd;
using Eigen::MatrixXf;
using Eigen::VectorXd;

constexpr double kWidestLevel = 8;  // spreads
constexpr std::array kKnots{-0.7, 0.0, 0.7};
constexpr Index kShapes = 1 + kKnots.size();

// The places of the `count` largest scores.
std::vector<Index> largest(std::span<const float> scores, Index count) {
  std::vector<Index> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  count = std::min<Index>(count, std::ssize(order));
  std::ranges::partial_sort(order, order.begin() + count, {},
                            [&](Index i) { return std::pair(-scores[i], i); });
  order.resize(count);
  return order;
}

Index degree(const Term& term) {
  return std::ranges::count_if(term, [](const Factor& factor) { return factor.input >= 0; });
}

class ForwardSelection {
 public:
  ForwardSelection(const MatrixXd& levels, const VectorXd& outcomes)
      : gains(levels.cols()),
        levels_(levels),
        residuals_(outcomes.array() - outcomes.mean()),
        noise_floor_(1e-12 * residuals_.squaredNorm()),
        basis_(MatrixXd::Constant(rows(), 1, 1 / std::sqrt(rows()))),
        shapes_(rows(), kShapes * levels.cols()) {
    for (Index j = 0; j < levels.cols(); ++j) add_factors(j);
    constexpr int kMostPasses = 8;
    for (int pass = 0; pass < kMostPasses && !factors_.empty() && has_room(); ++pass) {
      if (!take_from(shortlist())) break;
    }
  }

  MatrixXd columns_of(const std::vector<Term>& listed) const {
    MatrixXd columns = MatrixXd::Ones(rows(), std::ssize(listed));
    for (Index k = 0; k < columns.cols(); ++k) {
      for (const Factor& factor : listed[k]) {
        if (factor.input < 0) continue;
        columns.col(k).array() *= levels_.col(factor.input).unaryExpr(factor).array();
      }
    }
    return columns;
  }

  std::vector<Term> terms{Term{}};
  std::vector<double> gains;  // by input: the squared error that its terms removed

 private:
  Index rows() const { return levels_.rows(); }
  bool has_room() const {
    return std::ssize(terms) < std::min(TermRegression::kMostTerms, rows() / 3) &&
           residuals_.squaredNorm() > noise_floor_;
  }

  void add_factors(Index input) {
    const auto add = [&](Factor factor) {
      shapes_.col(std::ssize(factors_)) = levels_.col(input).unaryExpr(factor).cast<float>();
      factors_.push_back(factor);
    };
    add({.input = input});
    const auto level = levels_.col(input).array();
    const double mean = level.mean();
    const double variance = (level - mean).square().mean();
    for (const double knot : kKnots) {
      const Eigen::ArrayXd hinge = (level - knot).max(0);
      const double slope = (hinge * (level - mean)).mean() / (variance + 1e-12);
      add({input, knot, 1, -slope, slope * mean - hinge.mean()});
    }
  }

  // Among very many inputs, those whose size goes with the residuals' are tried in products.
  std::vector<Term> parents() const {
    constexpr Index kMostInputs = 64;
    const Eigen::ArrayXd sizes = residuals_.array().abs() - residuals_.array().abs().mean();
    std::vector<float> signs(levels_.cols());
    for (Index j = 0; j < levels_.cols(); ++j) {
      signs[j] = static_cast<float>((levels_.col(j).array().abs() * sizes).sum() /
                                    (sizes.abs().sum() + 1e-300));
    }
    std::vector<Term> found{Term{}};
    for (const Index j : largest(signs, kMostInputs)) found.push_back({factors_[kShapes * j]});
    for (const Term& term : terms) {
      if (degree(term) == 2 || (degree(term) == 1 && term[0].hinge != 0)) found.push_back(term);
    }
    return found;
  }

  std::vector<Term> shortlist() const {
    constexpr Index kListed = 40;
    const std::vector<Term> heads = parents();
    const MatrixXf columns = columns_of(heads).cast<float>();
    const Eigen::VectorXf direction = residuals_.stableNormalized().cast<float>();
    const MatrixXf products = shapes_.transpose() * (direction.asDiagonal() * columns);
    const MatrixXf norms = shapes_.cwiseAbs2().transpose() * columns.cwiseAbs2();
    const MatrixXf scores = products.array().square() / (norms.array() + 1e-3F);
    std::vector<Term> listed;
    for (const Index place : largest({scores.data(), scores.data() + scores.size()}, kListed)) {
      Term term = heads[place / scores.rows()];
      term[degree(term)] = factors_[place % scores.rows()];
      listed.push_back(term);
    }
    return listed;
  }

  // In error variances: about the largest gain that chance gives among the terms of its kind.
  double penalty(const Term& term) const {
    double choices = 1;
    for (const Factor& factor : term) {
      if (factor.input >= 0) choices *= levels_.cols() * (factor.hinge != 0 ? kShapes : 1);
    }
    return 2 * std::log(choices) + 4 * static_cast<double>(degree(term));
  }

  bool take_from(const std::vector<Term>& listed) {
    MatrixXd columns = columns_of(listed);
    const VectorXd sizes = columns.colwise().squaredNorm();
    columns -= basis_ * (basis_.transpose() * columns);
    const std::size_t before = terms.size();
    while (has_room()) {
      const double total = residuals_.squaredNorm();
      const auto freedom = static_cast<double>(rows() - std::ssize(terms) - 1);
      Index best = -1;
      double best_profit = 0, best_gain = 0;
      for (Index k = 0; k < columns.cols(); ++k) {
        const double norm = columns.col(k).squaredNorm();
        if (norm <= 1e-6 * sizes[k] + 1e-6) continue;
        const double gain = square(columns.col(k).dot(residuals_)) / norm;
        const double profit =
            -freedom * std::log(std::max(1 - gain / total, 1e-12)) - penalty(listed[k]);
        if (profit > best_profit)
          std::tie(best, best_profit, best_gain) = std::tuple(k, profit, gain);
      }
      if (best < 0) break;
      const VectorXd unit = columns.col(best).normalized();
      residuals_ -= unit * unit.dot(residuals_);
      columns -= unit * (unit.transpose() * columns);
      basis_.conservativeResize(Eigen::NoChange, basis_.cols() + 1);
      basis_.rightCols(1) = unit;
      terms.push_back(listed[best]);
      for (const Factor& factor : listed[best]) {
        if (factor.input >= 0) gains[factor.input] += best_gain;
      }
    }
    return terms.size() > before;
  }

  const MatrixXd& levels_;
  VectorXd residuals_;
  double noise_floor_;
  MatrixXd basis_;  // orthonormal, of the terms chosen
  std::vector<Factor> factors_;
  MatrixXf shapes_;  // rows by factors
};

// A column's latest values, clipped at `widest` robust spreads from their median, and that spread.
std::pair<VectorXd, double> winsorised(const History& history, Index column, Index begin,
                                       double widest) {
  const Quantizer past(history, column, begin, history.end());
  const double reach = past.spread() > 0 ? widest * past.spread() : kInfinity;
  const Bounds bounds{past.centre() - reach, past.centre() + reach};
  const Eigen::Map<const VectorXd> values(history.from(column, begin), history.end() - begin);
  return {
      values.unaryExpr([&](double x) { return std::isnan(x) ? past.centre() : bounds.clip(x); }),
      past.spread()};
}

}  // namespace

TermRegression::TermRegression(Index inputs)
    : centres_(inputs), scales_(inputs), relevance_(inputs, 1), row_(kMostTerms) {}

double TermRegression::level(Index input, double value) const {
  const double spreads = (value - centres_[input]) * scales_[input];
  return std::isnan(spreads) ? 0 : std::clamp(spreads, -kWidestLevel, kWidestLevel);
}

void TermRegression::fit(const History& history) {
  constexpr Index kLatestRows = 2048;
  constexpr double kWidestOutcome = 30;  // spreads
  constexpr double kLeastRelevance = 0.003;
  const Index begin = std::max(history.first(), history.end() - kLatestRows);
  MatrixXd levels(history.end() - begin, std::ssize(centres_));
  for (Index j = 0; j < levels.cols(); ++j) {
    const auto [values, spread] = winsorised(history, 1 + j, begin, kWidestLevel);
    centres_[j] = values.mean();
    scales_[j] = spread > 1e-100 ? 1 / spread : 0;
    for (Index i = 0; i < levels.rows(); ++i) levels(i, j) = level(j, history.at(1 + j, begin + i));
  }
  const VectorXd outcomes = winsorised(history, 0, begin, kWidestOutcome).first;
  const ForwardSelection selection(levels, outcomes);
  terms_ = selection.terms;

  const Index count = std::ssize(terms_);
  const MatrixXd columns = selection.columns_of(terms_);
  MatrixXd gram = columns.transpose() * columns;
  gram.diagonal().tail(count - 1).array() += 1e-6;
  inverse_.resize(count * count);
  coefficients_.resize(count);
  Eigen::Map<MatrixXd> inverse(inverse_.data(), count, count);
  inverse = gram.llt().solve(MatrixXd::Identity(count, count));
  const VectorXd centred = outcomes.array() - outcomes.mean();
  Eigen::Map<VectorXd>(coefficients_.data(), count) = inverse * (columns.transpose() * centred);
  coefficients_[0] += outcomes.mean();

  const double most = selection.gains.empty() ? 0 : std::ranges::max(selection.gains);
  std::ranges::transform(selection.gains, relevance_.begin(), [&](double gain) {
    return most > 0 ? std::max(std::sqrt(gain / most), kLeastRelevance) : 1;
  });
}

void TermRegression::learn(double error) {
  const Index count = std::ssize(terms_);
  Eigen::Map<MatrixXd> inverse(inverse_.data(), count, count);
  const VectorXd row = Eigen::Map<const VectorXd>(row_.data(), count);
  const VectorXd direction = inverse * row;
  const double share = 1 / (1 + std::max(row.dot(direction), 0.0));
  Eigen::Map<VectorXd>(coefficients_.data(), count) += share * error * direction;
  inverse.noalias() -= share * direction * direction.transpose();
}

void TermRegression::serialize(const Archive& archive) {
  finite_numbers(archive, "centres", centres_);
  finite_numbers(archive, "scales", scales_, 0);
  finite_numbers(archive, "relevance", relevance_, 0, 1);
  Index count = std::ssize(terms_);
  archive.value("terms", count, 0, kMostTerms);
  terms_.resize(count);
  coefficients_.resize(count);
  inverse_.resize(count * count);
  finite_numbers(archive, "coefficients", coefficients_);
  finite_numbers(archive, "inverse", inverse_);
  std::vector<Index> inputs;
  std::vector<double> shapes;
  for (const Term& term : terms_) {
    for (const auto& [input, knot, hinge, slope, offset] : term) {
      inputs.push_back(input);
      shapes.insert(shapes.end(), {knot, hinge, slope, offset});
    }
  }
  archive.fixed("inputs", inputs);
  finite_numbers(archive, "shapes", shapes);
  auto input = inputs.begin();
  auto shape = shapes.begin();
  for (Term& term : terms_) {
    for (Factor& factor : term) {
      archive.check(*input < std::ssize(centres_), "inputs");
      factor = {*input++, shape[0], shape[1], shape[2], shape[3]};
      shape += 4;
    }
  }
}

}  // namespace analogon::regress
