#include "analogon/experts/linear.hpp"

namespace analogon {

double Linear::describe(const Past& past, const Board& board, Index ahead,
                        FeatureWriter& features) const {
  const Index latest = past.now() - 1;
  const Index target = latest + ahead;
  const double last = past.filled(latest);

  features.add(board.deviations[ahead - 1], KN(lpen, 0.3));  // a drift, in the units of the rest
  features.add(last - past.mean, KN(lpen, 0.3));
  for (Index lag = 1; lag <= lags_; ++lag) {
    features.add(past.change(latest - lag + 1), KN(pen, 0.04) * static_cast<double>(lag));
    if (lag == 2 && KN(o2, 1)) features.close_model("2 lags");
    if (lag == 6 && KN(o6, 1)) features.close_model("6 lags");
  }
  features.close_model("all lags");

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

  for (Index lag = lags_ + 1, width = 2; lag < 5 * lags_ && KN(lm, 1);
       lag += width, width += width / 2) {
    features.add(past.mean_of(latest - lag - width + 1, latest - lag + 1) - last, KN(mpen, 1));
  }
  features.close_model("long means");
  return last;
}

}  // namespace analogon
