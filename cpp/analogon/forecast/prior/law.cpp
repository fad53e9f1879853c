#include "analogon/forecast/prior/law.hpp"

#include <Eigen/Cholesky>
#include <complex>
#include <numbers>

#include "analogon/support/order_statistics.hpp"

namespace analogon::prior {
namespace {

constexpr Index kHarmonics = 3;
constexpr double kExact = 1e-6;  // of the series' scale: smaller residuals are rounding
constexpr double kNoLaw = 1e4;   // standard errors of leeway

}  // namespace

Index Law::phase_of(Index row) const {
  const double cycles = (static_cast<double>(row - first_) + 0.5) / season_;
  return static_cast<Index>((cycles - static_cast<double>(static_cast<Index>(cycles))) *
                            static_cast<double>(counts_.size()));
}

std::array<Law::Place, 2> Law::places_of(Index row) const {
  const auto next = std::upper_bound(month_starts_.begin() + 1, month_starts_.end() - 1, row);
  return {row - next[-1], row - next[0]};
}

Eigen::RowVectorXd Law::terms_of(Index row) const {
  Eigen::RowVectorXd terms(1 + (year_ > 0 ? 2 * kHarmonics : 0) + std::ssize(places_));
  const auto time = static_cast<double>(row - first_);
  Index term = 0;
  terms[term++] = time / static_cast<double>(rows_);
  for (Index order = 1; year_ > 0 && order <= kHarmonics; ++order) {
    const auto wave =
        std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(order) * time / year_);
    terms[term++] = wave.real();
    terms[term++] = wave.imag();
  }
  for (const Place place : places_) terms[term++] = places_of(row)[place < 0] == place ? 1 : 0;
  return terms;
}

// Each phase has a mean of its own, which is taken out of the terms and the outcomes first.
void Law::solve(const Series& series) {
  const Index terms = terms_of(first_).size();
  const bool positive = series.nonnegative() && series.extent().low > zero_ + kExact;
  Eigen::MatrixXd table(rows_, terms + 2);
  table.col(0).setLinSpaced(0, 1 - 1 / static_cast<double>(rows_));
  for (Index order = 1; year_ > 0 && order <= kHarmonics; ++order) {
    const auto turn = std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(order) / year_);
    double cosine = 1, sine = 0;
    for (Index i = 0; i < rows_; ++i) {
      table(i, 2 * order - 1) = cosine;
      table(i, 2 * order) = sine;
      cosine = cosine * turn.real() - sine * turn.imag();
      sine = table(i, 2 * order - 1) * turn.imag() + sine * turn.real();
    }
  }
  for (Index j = 0; j < std::ssize(places_); ++j) {
    for (Index i = 0; i < rows_; ++i) {
      table(i, terms - std::ssize(places_) + j) =
          places_of(first_ + i)[places_[j] < 0] == places_[j] ? 1 : 0;
    }
  }
  table.col(terms) = Eigen::Map<const Eigen::VectorXd>(series.values().data() + first_, rows_);
  table.col(terms + 1).setZero();
  if (positive) table.col(terms + 1) = (table.col(terms).array() - zero_).log();
  const double typical = std::exp(table.col(terms + 1).mean());

  // The rows of a gap go to a phase of their own, and end as zeros.
  const Index phases = counts_.size();
  std::vector<Index> phase(rows_);
  Eigen::VectorXd counts = Eigen::VectorXd::Zero(phases + 1), known(rows_);
  for (Index i = 0; i < rows_; ++i) {
    known[i] = series.known(first_ + i) ? 1 : 0;
    ++counts[phase[i] = known[i] > 0 ? phase_of(first_ + i) : phases];
  }
  counts_ = counts.head(phases);
  phase_means_.setZero(phases + 1, terms + 2);
  for (Index j = 0; j < terms + 2; ++j) {
    for (Index i = 0; i < rows_; ++i) phase_means_(phase[i], j) += table(i, j);
    phase_means_.col(j).array() /= counts.array().max(1);
    for (Index i = 0; i < rows_; ++i)
      table(i, j) = known[i] * (table(i, j) - phase_means_(phase[i], j));
  }

  const Eigen::MatrixXd products = table.leftCols(terms).transpose().lazyProduct(table);
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(terms, terms);
  inverse_ = (products.leftCols(terms) + 1e-12 * identity).llt().solve(identity);
  const Eigen::MatrixXd both = inverse_.lazyProduct(products.rightCols(2));
  for (const Index form : {0, 1}) table.col(terms + form) -= table.leftCols(terms) * both.col(form);
  // The likelier form: errors of the logarithm are scaled back by the geometric mean.
  logs_ = positive && typical * table.col(terms + 1).norm() < table.col(terms).norm();
  coefficients_ = both.col(logs_ ? 1 : 0);
  residuals_ = table.col(terms + (logs_ ? 1 : 0));
  phase_means_.col(terms) = phase_means_.col(terms + (logs_ ? 1 : 0));
  freedom_ = counts_.sum() - static_cast<double>(phases + terms);
  deviation_ = std::sqrt(residuals_.square().sum() / std::max(freedom_, 1.0)) +
               kExact / (logs_ ? typical : 1);
}

// The day of the month that stands out most, if any does beyond doubt.
bool Law::add_place() {
  constexpr Index kLongest = 31;
  constexpr double kEvident = 6;  // standard errors
  if (month_starts_.size() < 3) return false;
  std::array<double, 2 * kLongest> sums{}, counts{};
  for (std::size_t month = 1; month < month_starts_.size(); ++month) {
    const Index start = month_starts_[month - 1], end = month_starts_[month];
    if (end - start > kLongest) return false;
    for (Index row = std::max(start, first_); row < std::min(end, first_ + rows_); ++row) {
      for (const Place place : {row - start, row - end}) {
        sums[kLongest + place] += residuals_[row - first_];
        ++counts[kLongest + place];
      }
    }
  }
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = square(sums[i]) / (counts[i] + 1);
  const auto best = std::ranges::max_element(sums);
  if (*best < square(kEvident * deviation_)) return false;
  places_.push_back(best - sums.begin() - kLongest);
  return true;
}

// The strongest evidence that the residuals are not independent noise, in standard errors beyond
// what chance gives.
double Law::doubt(Values seasons) const {
  const Eigen::ArrayXd scores = residuals_ / deviation_;
  const auto rows = static_cast<double>(rows_);
  double most =
      std::max(scores.abs().maxCoeff() - 1.5, std::abs(scores.cube().sum()) / std::sqrt(6 * rows));
  const auto at_lag = [&](Index lag) {
    if (lag >= rows_) return;
    const double sum = (scores.head(rows_ - lag) * scores.tail(rows_ - lag)).sum();
    most = std::max(most, std::abs(sum) / std::sqrt(rows - static_cast<double>(lag)));
  };
  for (const Index lag : {1, 2, 3}) at_lag(lag);
  for (const double season : seasons) at_lag(std::llround(season));
  for (Index width = 4; 4 * width <= rows_; width *= 4) {
    const Index blocks = rows_ / width;
    const Eigen::ArrayXd squares =
        scores.tail(blocks * width).reshaped(width, blocks).colwise().sum().square().transpose() /
        static_cast<double>(width);
    most = std::max({most, std::sqrt(squares[blocks - 1]),
                     (squares.mean() - 1) * std::sqrt(static_cast<double>(blocks) / 2)});
  }
  return std::max(most - 3, 0.0);
}

void Law::fit(const Series& series, const Situation& situation) {
  constexpr Index kMostRows = 1536;
  constexpr double kLeastFreedom = 12;
  constexpr double kFarLonger = 20;  // as a year is than a week
  constexpr std::size_t kMostPlaces = 3;
  forget();
  rows_ = std::min(series.rows(), kMostRows);
  first_ = series.rows() - rows_;
  const auto rows = static_cast<double>(rows_);
  const Values seasons = situation.seasons;
  season_ = seasons.empty() ? 1 : seasons[0];
  if (series.constant() || rows < season_ + kLeastFreedom) return;
  // A season that is too long to be fitted could not show in the residuals either.
  if (series.rows() > rows_ && !seasons.empty() && 2 * seasons.back() > rows) return;
  const bool yearly =
      seasons.size() > 1 && seasons.back() > kFarLonger * season_ && rows >= 1.5 * seasons.back();
  year_ = yearly ? seasons.back() : 0;
  zero_ = series.zero();
  counts_.resize(std::llround(season_));
  month_starts_.assign(situation.month_starts.begin(), situation.month_starts.end());
  for (Index& start : month_starts_) start -= series.skipped();
  places_.clear();
  solve(series);
  while (places_.size() < kMostPlaces && add_place()) solve(series);
  if (freedom_ < kLeastFreedom || counts_.minCoeff() < 2) return;

  const double errors =
      3 * (1 + kLeastFreedom / freedom_) * std::exp(std::min(4 * doubt(seasons), 20.0));
  if (!(errors < kNoLaw)) return;
  errors_ = errors;
  const std::span residuals(residuals_.data(), residuals_.size());
  middle_ = {ranked(residuals, rows_ / 3), ranked(residuals, 2 * rows_ / 3)};
}

void Law::Leeway::clip_median(Distribution& forecast) const {
  const double before = forecast.median(), shift = median.clip(before) - before;
  if (shift == 0) return;
  Knots moves{};
  for (Index k = 0; k < kKnots; ++k)
    moves[k] =
        shift * (multiplies && before > 0 ? std::clamp(forecast.knots[k] / before, 0.0, 1.0) : 1);
  forecast.move(moves);
}

Law::Leeway Law::at(Index ahead) const {
  if (errors_ == kInfinity) return {};
  const Index row = first_ + rows_ - 1 + ahead, phase = phase_of(row);
  const Index count = coefficients_.size();
  const Eigen::RowVectorXd terms = terms_of(row) - phase_means_.row(phase).head(count);
  const double centre = phase_means_(phase, count) + terms.dot(coefficients_);
  const double leverage = 1 / counts_[phase] + terms.dot(terms.lazyProduct(inverse_));
  const double leeway = errors_ * deviation_ * std::sqrt(std::max(leverage, 0.0));
  const auto around = [&](Bounds offsets) {
    const Bounds found{centre + offsets.low - leeway, centre + offsets.high + leeway};
    return logs_
               ? Bounds{zero_ + std::exp(std::min(found.low, 300.0)), zero_ + std::exp(found.high)}
               : found;
  };
  return {around({0, logs_ ? square(deviation_) / 2 : 0}), around(middle_),
          deviation_ * (logs_ ? std::exp(std::min(centre, 300.0)) : 1), logs_};
}

}  // namespace analogon::prior
