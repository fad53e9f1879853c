// Mixes two simple forecasts of a series with a trend and a season, one month at a time.
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <numbers>
#include <vector>

#include "analogon/combine/combiner.hpp"

int main() try {
  std::vector<double> sales(240);
  for (std::size_t t = 0; t < sales.size(); ++t) {
    sales[t] = 100 + 0.2 * t + 5 * std::sin(std::numbers::pi * t / 6);
  }

  const std::array prior = {1.0, 1.0};
  analogon::Combiner combiner({.rule = analogon::RuleKind::ml_poly}, prior);

  double last_month = 0;
  double last_year = 0;
  double mixture = 0;
  for (std::size_t t = 12; t < sales.size(); ++t) {
    const std::array forecasts = {sales[t - 1], sales[t - 12]};
    mixture += analogon::square(combiner.predict(forecasts)[0] - sales[t]);
    combiner.update(sales[t], forecasts);
    last_month += analogon::square(forecasts[0] - sales[t]);
    last_year += analogon::square(forecasts[1] - sales[t]);
  }
  std::printf("squared error: last month %.0f, last year %.0f, their mixture %.0f\n", last_month,
              last_year, mixture);
  return mixture < last_month && mixture < last_year ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
