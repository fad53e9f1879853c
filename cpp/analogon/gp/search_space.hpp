// The numbers that tuning moves, as logarithms: their bounds, and where the search starts.
#pragma once

#include "analogon/gp/kernel.hpp"
#include "analogon/gp/maximise.hpp"
#include "analogon/gp/survey.hpp"

namespace analogon::gp {

// One kernel for several samples, and the shared noise of each.
struct Hyperparameters {
  Kernel kernel;
  std::vector<double> noises;
};

enum class NoiseRole : std::uint8_t { held, common, separate };

// Fills in the numbers that are missing, from the scales of the data.
Hyperparameters completed(Hyperparameters given, const Survey& survey);

class SearchSpace {
 public:
  // A sample with a noise for each row keeps its shared noise as it is, whatever the role.
  SearchSpace(const Hyperparameters& given, NoiseRole role, const Samples& samples,
              const Survey& survey);

  Index size() const { return std::ssize(lower_); }
  Index samples() const { return std::ssize(noise_variable_); }
  bool moves_noise(Index sample) const { return noise_variable_[sample] >= 0; }
  Values lower() const { return lower_; }
  Values upper() const { return upper_; }

  std::vector<double> encode(const Hyperparameters& values) const;
  Hyperparameters decode(const std::vector<double>& at) const;
  // From derivatives in the logarithm of every kernel parameter, and in each sample's noise.
  std::vector<double> encode_gradient(Values kernel, Values noises,
                                      const std::vector<double>& at) const;

  // Starting points. Those of a family differ in their share of noise, and a family's neighbours
  // in the list have the next shorter and longer lengths.
  std::vector<std::vector<std::vector<double>>> start_families() const;
  std::vector<double> given_start() const { return encode(base_); }
  bool has_given_start() const { return any_given_; }
  std::vector<double> without_signal() const;

  // 1 with no rows, falling to 0 once there are enough of them to choose a length for each input.
  double scarcity() const { return scarcity_; }
  // The log density of a prior that draws each factor's lengths together, each against the spread
  // of its input. It fades with the scarcity. Its gradient is added to `gradient`, unless empty.
  double length_prior(const std::vector<double>& at, std::span<double> gradient = {}) const;

  // Whether all variances can move together, and that move.
  bool scalable() const;
  void rescale(std::vector<double>& at, double factor) const;

  // A climb from a point, for data of that many rows.
  Climb climb_from(std::vector<double> at, Index rows) const;
  // Readies a climb for `growth` times as many rows. A few rows may have driven a number to where
  // the likelihood is flat, and more rows could not bring it back: such numbers are drawn in.
  void promote(Climb& climb, double growth) const;

 private:
  enum class Kind : std::uint8_t { amplitude, variance, length, roughness, period, noise };
  struct Variable {
    Kind kind;
    Index factor;
    Index index;       // among the kernel's parameters, or the first sample with this noise
    InputScale scale;  // of the input, for a length or a period
    double typical;    // a logarithm
  };

  void add(const Variable& variable, double least, double most, double given);
  void add_factor(Index f, Index first, const Factor& typical);
  std::vector<double> typical() const;

  Hyperparameters given_, base_;
  const Survey& survey_;
  std::vector<Variable> variables_;
  std::vector<Index> noise_variable_;  // for each sample, or -1
  std::vector<double> lower_, upper_;
  double scarcity_ = 0;
  bool any_given_ = false;
  bool has_deviations_ = false;  // whose variances do not move
};

}  // namespace analogon::gp
