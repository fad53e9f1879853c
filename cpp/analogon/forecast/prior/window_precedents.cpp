#include "analogon/forecast/prior/precedents.hpp"
#include "analogon/simd/scan_loops.hpp"

namespace analogon::prior {

void WindowPrecedents::fit(const Series& series, Index season, double unit, bool wanted,
                           Column& summary) {
  constexpr Index kSearched = 2048;  // rows
  constexpr Index kBrief = 4;        // the latest values
  constexpr Index kBlocks = 6;       // means that cover a season
  const Index end = series.rows();
  const Index width =
      std::max<Index>(std::min((std::max<Index>(season, 18) + kBlocks - 1) / kBlocks, end / 24), 1);
  const Index reach = (kBlocks + 1) * width;
  // The latest rows are near the present only because they overlap it.
  const Index rows = wanted ? std::min(end - reach - 2 * width, kSearched) : 0;
  for (std::vector<Index>& origins : origins_) origins.clear();
  if (rows < 2 * kCounts[0]) {
    for (Index i = 0; i < 2 * kWindows; ++i) summary.plain(0);
    return;
  }

  const Index first = end - 2 * width - rows;  // the oldest origin
  const Index padded = (rows + simd::kScanBlock - 1) / simd::kScanBlock * simd::kScanBlock;
  const Index from = first - reach;
  for (std::vector<double>* array : {&values_, &means_, &rises_})
    array->assign(end - from + simd::kScanBlock, 0);
  const double share = 1 / static_cast<double>(width);
  double sum = 0;
  for (Index i = 0; i < end - from; ++i) {
    sum += (values_[i] = series[from + i]) - (i >= width ? values_[i - width] : 0);
    means_[i] = sum * share;
    rises_[i] = i >= width ? means_[i] - means_[i - width] : 0;
  }
  zeros_.assign(padded, kMissing);
  for (Index i = 0; i < rows; ++i) zeros_[i] = series.known(first + i) ? 0 : kMissing;
  distances_.resize(kWindows * padded);

  std::array<const double*, kBrief + kBlocks> past{};
  std::array<double, kBrief + kBlocks> present{}, scales{};
  const auto tap = [&](Index place, const std::vector<double>& array, Index lag, double scale) {
    past[place] = array.data() + reach - lag;
    present[place] = array[end - 1 - from - lag];
    scales[place] = scale;
  };
  const auto scan = [&](std::span<const Index> widths, double* out) {
    simd::loops<simd::ScanLoops>().squared_distances(
        {past.data(), present.data(), nullptr, scales.data(), widths.data(), std::ssize(widths),
         zeros_.data(), padded, out});
  };
  for (Index i = 0; i < kBrief; ++i) tap(i, values_, i, 0.6 - 0.1 * static_cast<double>(i));
  for (Index i = 0; i < kBlocks; ++i)
    tap(kBrief + i, means_, i * width, 1 - 0.08 * static_cast<double>(i));
  scan(std::array{kBrief, kBrief + kBlocks}, distances_.data());
  for (Index i = 0; i < kBlocks; ++i) tap(i, rises_, i * width, 1 - 0.08 * static_cast<double>(i));
  scan(std::array{kBlocks}, distances_.data() + 2 * padded);

  for (Index window = 0; window < kWindows; ++window) {
    nearest_.select(Values(distances_).subspan(window * padded, padded), kCounts);
    std::array<double, 2> furthest{};
    for (Index i = 0; i < nearest_.size(); ++i) {
      origins_[window].push_back(first + nearest_.position(i));
      double& distance = furthest[i < kCounts[0] ? 0 : 1];
      distance = std::max(distance, nearest_.distance(i));
    }
    for (const double distance : furthest) summary.ratio(std::sqrt(distance) / unit);
  }
}

void WindowPrecedents::propose(const Series& series, const Proposal& proposal) const {
  for (const std::vector<Index>& origins : origins_) {
    // Sums of what followed, and of its move from the origin: over the nearest few, and over all.
    std::array<std::array<double, 2>, 2> sums{};
    std::array<double, 2> counts{};
    const auto for_each_sequel = [&](const auto& take) {
      for (Index i = 0; i < std::ssize(origins); ++i) {
        const Index row = origins[i] + proposal.ahead;
        if (series.known(row))
          take(i < kCounts[0] ? 0 : 1, series[row] - proposal.base.value,
               series[row] - series[origins[i]] - proposal.base.value);
      }
    };
    for_each_sequel([&](Index level, double value, double move) {
      sums[level][0] += value;
      sums[level][1] += move;
      ++counts[level];
    });
    for (const Index origin : std::span(origins).first(std::min(std::ssize(origins), kCounts[0])))
      proposal.note(origin + proposal.ahead);
    const double count = counts[0] + counts[1];
    std::array<double, 2> means{}, spreads{};
    for (const Index view : {0, 1}) {
      means[view] = (sums[0][view] + sums[1][view]) / std::max(count, 1.0);
      proposal.candidates.plain(means[view]);
      proposal.candidates.plain(counts[0] > 0 ? sums[0][view] / counts[0] - means[view] : 0);
    }
    for_each_sequel([&](Index /*level*/, double value, double move) {
      spreads[0] += std::abs(value - means[0]);
      spreads[1] += std::abs(move - means[1]);
    });
    for (const double spread : spreads)
      proposal.evidence.ratio(count > 1 ? spread * proposal.inverse_unit / (count - 0.5) : 1);
    proposal.evidence.plain(count / kCounts[1]);
  }
}

}  // namespace analogon::prior
