// How a series has moved lately, apart from its shortest season: its level, trend and memory.
//
// The seasonal profile is the mean distance from a centred average at each phase, added or
// multiplied, and shrunk by the share of it that noise would explain. What is left is the adjusted
// series. Its mean absolute change over h rows is the unit of a forecast h rows ahead.
#pragma once

#include <Eigen/Core>
#include <array>
#include <vector>

#include "analogon/forecast/prior/columns.hpp"
#include "analogon/forecast/prior/series.hpp"

namespace analogon::prior {

class Dynamics {
 public:
  void fit(const Series& series, Index season, Column& summary);

  double unit(Index ahead) const;

  // The forecast that the candidates correct: the last adjusted value, the profile, and a slope if
  // the series is next to a straight line. So a clean series needs no weight to be precise.
  struct Base {
    double value;
    double index;  // the profile's part of it
  };
  Base base(Index ahead) const;
  bool steady() const { return steady_slope_ != 0; }

  // Adds the partial forecasts from level, trend and profile, in the units of the series.
  void propose(const Series& series, Index ahead, Column& candidates, Column& evidence);

 private:
  static constexpr Index kLags = 11;  // 1, 2, 4, ..., 1024
  static constexpr Index kSlopes = 7;
  static constexpr Index kGains = 4;

  // Iterates as far as it is asked to.
  struct Autoregression {
    std::vector<double> coefficients;
    std::vector<double> path;  // the latest values, as many as coefficients, and then forecasts

    // Returns the autocorrelations, from lag 0.
    std::vector<double> fit(const Eigen::ArrayXf& centred, Index order);
    double at(Index ahead);
  };

  void adjust(const Series& series, Column& summary);
  void measure_changes(const Series& series, Column& summary);
  void smooth(Column& summary);
  void measure_levels(const Series& series, Column& summary);
  void measure_memory(Column& summary);
  double weighted_mean(const Eigen::ArrayXf& latest) const;

  Index season_ = 1;
  Index block_ = 1;  // rows that average a season out
  Eigen::ArrayXf adjusted_;
  Eigen::ArrayXf weights_;  // of its rows: they fall as 1 / age, and are 0 in a gap
  Eigen::ArrayXf scratch_;
  std::vector<double> profile_;  // by phase, counted from the row after the last
  bool multiplied_ = false;
  double unexplained_ = 1;  // by the profile, as a share of the standard deviation
  double steady_slope_ = 0;

  std::array<double, kLags> changes_{};  // mean absolute, by lag
  Index lags_ = 0;
  std::array<double, kGains> smoothed_{};
  double holt_level_ = 0;
  double holt_trend_ = 0;
  std::array<double, 6> means_{};
  std::array<double, 2> medians_{};
  std::array<double, kSlopes> slopes_{};
  std::array<Index, kSlopes> slope_rows_{};
  std::array<double, 2> lines_{};  // where two of those lines stand now
  double cycle_slope_ = 0;
  std::array<double, 2> growth_rates_{};
  double long_mean_ = 0;
  Autoregression of_levels_;
  Autoregression of_changes_;
};

}  // namespace analogon::prior
