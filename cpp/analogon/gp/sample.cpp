#include "analogon/gp/sample.hpp"

#include <cmath>
#include <numeric>

#include "analogon/gp/eigen_view.hpp"
#include "analogon/gp/matrix.hpp"
#include "analogon/support/errors.hpp"

namespace analogon::gp {
namespace {

constexpr Index kMostInputs = 1000;
constexpr Index kMostFunctions = 1024;

void extend(std::vector<double>& values, const double* more, Index count) {
  values.insert(values.end(), more, more + count);
}

}  // namespace

void check_values(Table values, const char* name) {
  for (Index i = 0; i < values.rows * values.columns; ++i) {
    if (std::abs(values.data[i]) <= 1e100) continue;
    reject(About{name, i / values.columns, i % values.columns}, "is ", values.data[i],
           "; give finite numbers of size at most 1e100");
  }
}

Sample::Sample(const Rows& rows, Prior prior)
    : prior_(prior), inputs_(rows.x.columns), given_(rows.basis.columns) {
  require(rows.x.rows > 0, About{"X"}, "has no rows; give at least one");
  require(inputs_ >= 1 && inputs_ <= kMostInputs, About{"X"}, "has ", inputs_,
          " columns; give 1 to ", kMostInputs);
  require((given_ > 0) ==
                  (prior == Prior::functions || prior == Prior::trend || prior == Prior::carried) &&
              given_ <= kMostFunctions,
          "the prior has ", given_, " basis functions; h and trend take 1 to ", kMostFunctions,
          ", and other priors none");
  append(rows);
  shift_ = find_span();
  require(prior != Prior::trend || std::ssize(span_) == given_, About{"trend"}, "has ", given_,
          " basis functions, but at these ", size(), " rows only ", span_.size(),
          " are independent; give more rows, or drop constant and repeated columns");
  for (Index j = 0; prior != Prior::carried && j < given_; ++j) {
    Index row = 0;
    while (row < size() && function(basis(), row, j) == 0) ++row;
    require(row < size(), "function ", j, " of h is zero at every row of X, so nothing can be ",
            "learnt about it; give a function that is not");
  }
}

void Sample::append(const Rows& rows) {
  const Index count = rows.x.rows;
  require(rows.x.columns == inputs_, About{"X"}, "has ", rows.x.columns, " columns; give ",
          inputs_);
  require(std::ssize(rows.y) == count, About{"X"}, "has ", count, " rows and y has ", rows.y.size(),
          "; give one y for each row");
  const bool own_noise = size() == 0 ? !rows.noise.empty() : !noise_.empty();
  require(std::ssize(rows.noise) == (own_noise ? count : 0), About{"noise"}, "has ",
          rows.noise.size(), " values for ", count, " rows; ",
          own_noise ? "give one for each row" : "this model has one shared noise, so give none");
  const bool grouped = size() == 0 ? !rows.subjects.empty() : !subjects_.empty();
  require(std::ssize(rows.subjects) == (grouped ? count : 0), "subjects has ", rows.subjects.size(),
          " values for ", count, " rows; ",
          grouped ? "give one for each row" : "this model was fitted without them, so give none");
  require(scales_.empty(), "a sample with a scale for each row takes no more rows");
  check_values(as_table(rows.subjects, 1), "subjects");
  check_values(rows.x, "X");
  check_values({rows.y.data(), count, 1}, "y");
  check_basis(rows.basis, count);
  for (Index i = 0; i < std::ssize(rows.noise); ++i) {
    require(rows.noise[i] >= 0 && rows.noise[i] <= 1e200, About{"noise", i}, "is ", rows.noise[i],
            "; give variances from 0 to 1e200");
  }
  extend(x_, rows.x.data, count * inputs_);
  extend(basis_, rows.basis.data, count * given_);
  extend(noise_, rows.noise.data(), std::ssize(rows.noise));
  extend(y_, rows.y.data(), count);
  extend(subjects_, rows.subjects.data(), std::ssize(rows.subjects));
  noise_sum_ += sum_of(rows.noise);
  extend_factors();
}

void Sample::set_errors(ErrorModel errors, std::vector<double> scales) {
  errors_ = std::move(errors);
  scales_ = std::move(scales);
  factors_.clear();
  extend_factors();
}

void Sample::extend_factors() {
  if (scales_.empty() && errors_.noise.empty()) return;
  for (Index row = std::ssize(factors_); row < size(); ++row) {
    factors_.push_back(scale(row) * errors_.noise_factor(x().row(row)));
  }
}

void Sample::check_basis(Table basis, Index rows) const {
  require(basis.columns == given_ && (given_ == 0 || basis.rows == rows), "the basis has shape (",
          basis.rows, ", ", basis.columns, "); give (", rows, ", ", given_, ")");
  check_values(basis, "the basis");
}

void Sample::truncate(Index size) {
  x_.resize(size * inputs_);
  y_.resize(size);
  basis_.resize(size * given_);
  for (std::vector<double>* values : {&noise_, &subjects_, &scales_, &factors_}) {
    if (!values->empty()) values->resize(size);
  }
  noise_sum_ = sum_of(noise_);
}

Sample Sample::subset(std::span<const Index> chosen) const {
  Sample part;
  part.prior_ = prior_;
  part.inputs_ = inputs_;
  part.given_ = given_;
  part.shift_ = shift_;
  part.errors_ = errors_;
  part.x_ = gather_rows(x(), chosen);
  part.y_ = gather_rows(y_, chosen);
  part.basis_ = gather_rows(basis(), chosen);
  part.noise_ = gather_rows(noise_, chosen);
  part.subjects_ = gather_rows(subjects_, chosen);
  part.scales_ = gather_rows(scales_, chosen);
  part.factors_ = gather_rows(factors_, chosen);
  part.noise_sum_ = sum_of(part.noise_);
  part.find_span();
  return part;
}

// Modified Gram-Schmidt on [F, y], passing over each column that earlier ones already span.
std::vector<double> Sample::find_span() {
  std::vector<double> fit(functions());
  if (given_ == 0 || prior_ == Prior::carried) {
    if (fit.empty()) return fit;
    span_ = {given_};
    double sum = 0;
    for (const double value : y_) sum += value - y_[0];
    fit.back() = y_[0] + sum / size();
    return fit;
  }
  const Index n = size();
  const Matrix rest(n, given_ + 1);
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j < given_; ++j) rest(i, j) = function(basis(), i, j);
    rest(i, given_) = y_[i];
  }
  const auto dot = [&](Index a, Index b) { return (view(rest).col(a) * view(rest).col(b)).sum(); };
  std::vector<double> norms(given_);
  for (Index j = 0; j < given_; ++j) norms[j] = dot(j, j);
  const Matrix shares(given_, given_ + 1, 0.0);
  for (Index j = 0; j < given_; ++j) {
    const double norm = dot(j, j);
    if (norm <= 1e-12 * norms[j]) continue;
    span_.push_back(j);
    for (Index later = j + 1; later <= given_; ++later) {
      shares(j, later) = dot(j, later) / norm;
      rest.column_range(later, 1).add(-shares(j, later), rest.column_range(j, 1));
    }
  }
  for (Index j = given_ - 1; j >= 0; --j) {
    fit[j] = shares(j, given_);
    for (Index later = j + 1; later < given_; ++later) fit[j] -= shares(j, later) * fit[later];
  }
  return fit;
}

}  // namespace analogon::gp
