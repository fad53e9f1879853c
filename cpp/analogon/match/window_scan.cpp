#include "analogon/match/window_scan.hpp"

#include "analogon/simd/scan_loops.hpp"

namespace analogon {

static_assert(History::kTrail >= simd::kScanBlock);

WindowScan::WindowScan(Metric metric, const std::vector<Index>& first_lags,
                       std::vector<Index> windows, Index outcome)
    : metric_(metric),
      windows_(std::move(windows)),
      context_(first_lags, windows_.back()),
      outcome_(outcome),
      past_(context_.taps().size()),
      present_(past_.size()),
      centres_(past_.size()),
      scales_(past_.size()) {
  for (const Index window : windows_) widths_.push_back(context_.width(window));
}

void WindowScan::run(const History& history, const Present& present, Values centres, Values scales,
                     Index begin, Index end) {
  rows_ = std::max<Index>(end - begin, 0);
  if (rows_ == 0) return;
  stride_ = (rows_ + simd::kScanBlock - 1) / simd::kScanBlock * simd::kScanBlock;
  distances_.resize(stride_ * std::ssize(windows_));
  for (Index i = 0; i < std::ssize(past_); ++i) {
    const Tap tap = context_.taps()[i];
    past_[i] = history.from(tap.column, begin - tap.lag);
    present_[i] = present.at(history, tap);
    centres_[i] = centres[tap.column];
    scales_[i] = scales[tap.column];
  }
  const simd::Scan scan{past_.data(),
                        present_.data(),
                        centres_.data(),
                        scales_.data(),
                        widths_.data(),
                        std::ssize(widths_),
                        history.from(outcome_, begin),
                        stride_,
                        distances_.data()};
  const auto& loops = simd::loops<simd::ScanLoops>();
  (metric_ == Metric::squared_distance ? loops.squared_distances
                                       : loops.negative_correlations)(scan);
}

}  // namespace analogon
