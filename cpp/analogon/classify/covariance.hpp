// How unsure an online fit is of its weights: the covariance P of an extended Kalman filter.
//
// P x is the Newton direction for a row x. The weights get process noise, which keeps P from
// vanishing, and no variance grows past the prior's. Only blocks of 64 features on the diagonal
// are kept, so a step costs at most 128 multiply-adds for each feature.
#pragma once

#include "analogon/classify/rows.hpp"
#include "analogon/support/archive.hpp"

namespace analogon::classify {

class Covariance {
 public:
  // `process_noise` is the share of its distance from the prior that a variance regains with each
  // row.
  Covariance(Index features, double prior, double process_noise);

  // Sets direction() to P x, and returns x' P x. x is padded, and 0 from `width` on.
  double project(const double* x, Index width);
  const double* direction() const { return direction_[0]; }

  // Must follow each projection. Learns that row, where the loss has this second derivative along
  // x. `pace` scales the process noise.
  void update(double curvature, double pace = 1);

  void serialize(const Archive& archive);

 private:
  static constexpr Index kBlock = 64;
  static constexpr double kLargestSpread = 1e12;
  static constexpr Index kNoiseEvery = 4;  // rows

  void reset();
  double project_blocks(const double* x, Index width);

  double prior_;
  double process_noise_;
  Rows blocks_;  // one below another
  Rows direction_;
  Rows pending_;  // u, where P is blocks_ - u u'. The next projection subtracts it on its way.
  Index rows_ = 0;
  Index width_ = 0;
  double variance_ = 0;
};

}  // namespace analogon::classify
