// Class probabilities from the suffix index, for each window k and level l:
//
//   P_k(c) = (n_k(c) + s P_{k-1}(c)) / (n_k + s),   s = twice the classes seen there
//
// Window 0 backs off to the level before it, and that of level 1 to the classes' frequencies.
//
//   partition   labels and inputs, the published grid
//   cells       the same from window 0, on the levels whose cells the rows can fill
//   contexts    labels alone, and one more expert with learnt smoothing (backoff.hpp)
#pragma once

#include <optional>

#include "analogon/classify/backoff.hpp"
#include "analogon/classify/group.hpp"
#include "analogon/match/suffix_index.hpp"

namespace analogon::classify {

class PartitionExperts : public Group {
 public:
  // Experts that only vote are not smoothed.
  PartitionExperts(const Stream& stream, const Grid& grid, bool voting);

  std::vector<Expert> experts() const;
  void predict(const Stream& stream, Probabilities out);
  void learn(const Stream& stream, Probabilities predictions, Index label);
  void advance(const Stream& stream);
  void catch_up(const Stream& stream, Index /*row*/) { advance(stream); }
  Precedents precedents(const Stream& stream, Index expert) const;
  void serialize(const Archive& archive, const Stream& stream);

 private:
  Index size() const { return std::ssize(windows_) * std::ssize(levels_); }
  void predict_level(Index level, const ClassCounts& counts, std::span<const Node> path,
                     Index classes, Probabilities out);

  bool with_inputs_;
  double smoothing_;
  std::vector<Index> windows_;
  std::vector<Index> levels_;
  SuffixIndex<ClassCounts> index_;
  std::optional<Backoff> backoff_;

  std::vector<double> coarser_;  // window 0 of the last level that matched
  std::vector<double> shorter_;  // a window that has no expert
};

}  // namespace analogon::classify
