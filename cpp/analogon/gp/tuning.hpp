// Chooses kernels and noise by the restricted likelihood, summed over one or more samples.
//
// Starting points from the data's own scales are screened, and the best few are climbed. A large
// sample is first stood in for by miniatures of growing size, so that only the last few steps pay
// for all of it.
#pragma once

#include "analogon/gp/search_space.hpp"
#include "analogon/gp/solver.hpp"

namespace analogon::gp {

struct Tuning {
  bool optimize = true;  // if not, only the missing numbers are filled in
  bool hold_noise = false;
  // Each kernel becomes a set: its fitted lengths times these, with the other numbers refitted.
  std::vector<double> length_factors{};
  bool for_test = false;  // guards against too little noise, as several samples always do
  bool nearby = false;    // only climbs from the numbers given
};

struct Tuned {
  Hyperparameters values;
  bool converged = true;
};

// The samples share each kernel. They share the noise too, unless they were given different ones
// or the data show that theirs differ. Takes the job to 90%.
std::vector<Tuned> tune(const Samples& samples, const std::vector<Hyperparameters>& given,
                        const Method& method, const Tuning& tuning, Job& job);

}  // namespace analogon::gp
