// A simple parametric model of a series, called its law: a line or steady growth, with the shortest
// season, a smooth yearly shape and a few days of the month, fitted by least squares.
//
// If its residuals look like independent noise, the network has nothing more to find, and its
// forecast may stray from the law by three standard errors only. That tolerance, the leeway, grows
// quickly with any sign of autocorrelation, of skew, of peaks or of a late departure, so most real
// series never meet it.
#pragma once

#include <Eigen/Core>

#include "analogon/forecast/prior/distribution.hpp"
#include "analogon/forecast/prior/series.hpp"

namespace analogon::prior {

class Law {
 public:
  // In the units of the series.
  struct Leeway {
    Bounds mean = {};
    Bounds median = {};
    double noise = 0;  // its standard deviation
    bool multiplies = false;

    void clip_median(Distribution& forecast) const;  // and the other knots move with it
  };

  void fit(const Series& series, const Situation& situation);
  void forget() { errors_ = kInfinity; }
  Leeway at(Index ahead) const;  // rows after the last of the series

 private:
  // A place in the month: rows from its start, or if negative, from the start of the next.
  using Place = Index;

  Index phase_of(Index row) const;
  std::array<Place, 2> places_of(Index row) const;
  Eigen::RowVectorXd terms_of(Index row) const;
  void solve(const Series& series);
  bool add_place();
  double doubt(Values seasons) const;

  Index first_ = 0;  // row of the series
  Index rows_ = 0;
  double season_ = 1;
  double year_ = 0;  // rows, or 0 for no yearly shape
  std::vector<Index> month_starts_;
  std::vector<Place> places_;

  bool logs_ = false;
  double zero_ = 0;
  Eigen::VectorXd counts_;       // by phase
  Eigen::MatrixXd phase_means_;  // by phase: of each term, and last of the outcome
  Eigen::MatrixXd inverse_;      // of the terms' products, within phases
  Eigen::VectorXd coefficients_;
  Eigen::ArrayXd residuals_;  // 0 in a gap
  double freedom_ = 0;
  double deviation_ = 0;
  Bounds middle_ = {};         // the residuals' middle third
  double errors_ = kInfinity;  // the leeway, in standard errors
};

}  // namespace analogon::prior
