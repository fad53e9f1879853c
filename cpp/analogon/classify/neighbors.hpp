// The classes of the rows whose side information was nearest, at a bounded cost.
//
// One team scans the recent rows exactly, comparing each input's level and last change and the last
// label. How much each of those counts is learnt from every label, by gradient descent on the log
// loss of a kernel vote (as in neighbourhood components analysis). The other team searches all the
// history for the levels that count most, through a tree. Each team has an expert for each of
// several kernels exp(-sharpness * distance / the neighbours' mean distance).
// A last expert goes by the nearest class mean.
#pragma once

#include "analogon/classify/class_means.hpp"
#include "analogon/classify/group.hpp"
#include "analogon/match/input_index.hpp"
#include "analogon/match/window_scan.hpp"

namespace analogon::classify {

class NeighborExperts : public Group {
 public:
  explicit NeighborExperts(const Stream& stream);

  static std::vector<Expert> experts();
  void add_class() { means_.add_class(); }
  void predict(const Stream& stream, Probabilities out);
  void learn(const Stream& stream, Probabilities predictions, Index label);
  void advance(const Stream& stream);
  void catch_up(const Stream& stream, Index row);
  Precedents precedents(const Stream& stream, Index expert) const;
  void serialize(const Archive& archive, const Stream& stream);

 private:
  // The neighbours of one team.
  struct Found {
    std::vector<Index> rows;
    std::vector<double> distances;  // less the least, over their mean
    double mean = 0;
    std::vector<double> weights;  // kernels by neighbours
  };

  Index dimensions() const { return std::ssize(relevance_); }
  void follow(const Stream& stream);
  void read_point(const Stream& stream);
  template <class RowOf>
  void select(Values distances, const RowOf& row_of, Found& found);
  void learn_relevance(const Stream& stream, Index label);
  static void vote(const Stream& stream, Found& found, Probabilities out, Index first);

  Index span_;                     // rows scanned
  std::vector<double> relevance_;  // by dimension: the weight of its squared difference, at most 1
  Index updates_ = 0;
  History points_;  // of the recent rows: NaN unless it can be a neighbour, then the dimensions
  InputIndex index_;
  ClassMeans means_;

  WindowScan scan_;
  NearestFew nearest_;
  std::vector<double> point_;  // the present one, laid out as a row of points_
  std::vector<double> scales_;
  std::vector<double> pulls_;
  Found recent_;
  Found overall_;
};

}  // namespace analogon::classify
