#include "analogon/experts/linear.hpp"

namespace analogon {

void Linear::prepare(const Past& past) {
  const Values recent = past.recent(8 * lags_ + 2, padded_);
  const double* last = &recent.back();
  changes_.resize(lags_);
  for (Index lag = 0; lag < lags_; ++lag) changes_[lag] = last[-lag] - last[-lag - 1];
  means_.clear();
  for (Index lag = lags_ + 1, width = 2; lag < 5 * lags_; lag += width, width += width / 2) {
    means_.push_back(mean_from({last - lag - width + 1, last - lag + 1}, *last));
  }
}

double Linear::describe(const Past& past, const Board& board, Index ahead,
                        FeatureWriter& features) const {
  const Index latest = past.now() - 1;
  const Index target = latest + ahead;
  const double last = past.filled(latest);

  features.add(board.deviations[ahead - 1], KN(lpen, 0.3));  // a drift, in the units of the rest
  features.add(last - past.mean, KN(lpen, 0.3));
  Index added = 0;
  for (const auto& [lags, name] : {std::pair<Index, const char*>{2, "2 lags"}, {6, "6 lags"}, {lags_, "all lags"}}) {
    const Index count = std::min(lags, lags_) - added;
    features.add(Values(changes_).subspan(added, count), KN(pen, 0.04) * (added + 1), KN(pen, 0.04));
    features.close_model(name);
    added += count;
  }

  // The same move one and two cycles ago, and how the present differs from its start then.
  for (const Index season : past.seasons) {
    const double p = KN(spen0, 0.3);
    const Index back = Past::cycles_back(season, ahead);
    for (const Index lag : {back, back + season}) {
      features.add(past.filled(target - lag) - past.filled(latest - lag), lag == back ? p / 3 : p);
      features.add(last - past.filled(latest - lag), lag == back ? p / 3 : p);
      features.add(past.change(latest - lag), p);
    }
    features.add(past.change(latest - back - 1), p);
    features.add(back > ahead ? past.change(target - back + 1) : 0, 3 * p);
  }
  features.close_model("seasonal lags");

  features.add(means_, KN(mpen, 1), 0);
  features.close_model("long means");
  return last;
}

}  // namespace analogon
