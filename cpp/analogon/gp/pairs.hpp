// The two ways to compare one pair of a study's groups. Neither adjusts for the other pairs, but
// for the band, which has the level 1 - band_alpha.
#pragma once

#include "analogon/gp/study.hpp"

namespace analogon::gp {

// Some rows of a study, from two groups that are numbered 0 and 1.
struct PairRows {
  PairRows(const Study& study, std::span<const Index> rows, Index second_group);

  Study view() const { return {table(), y, groups, subjects, trials, noise}; }
  Table table() const { return as_table(x, inputs); }
  Index size() const { return std::ssize(y); }
  std::vector<Index> rows_of(Index group) const;
  Region extent_of(Index group) const;
  Sample sample_of(Index group) const;  // with its rows' own noise, if they have one

  Index inputs;
  std::vector<double> x, y, groups, subjects, trials, noise;
};

// In both, the options have a region and the noises of these two groups.
Finding compare_apart(const PairRows& rows, const StudyOptions& options, double band_alpha,
                      Job& job);
Finding compare_pooled(const PairRows& rows, const StudyOptions& options, double band_alpha,
                       Job& job);

// Where the curves are given: evenly over the region on the scale of the warp.
std::vector<double> points_to_show(const StudyOptions& options, const Warp& warp, Index least);

// Drops the unlikely kernels from the models, and notes in the finding what was fitted.
void keep_likely(std::span<Model> models, const std::vector<Tuned>& tuned, double margin,
                 Finding& finding, Job& job);

}  // namespace analogon::gp
