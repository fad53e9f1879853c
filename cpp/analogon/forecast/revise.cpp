// Corrections to rows that a Forecaster has already learnt.
#include "analogon/forecast/forecaster.hpp"
#include "analogon/support/errors.hpp"

namespace analogon {

Forecaster Forecaster::revised(Table records, std::span<const DatedRow> times,
                               std::vector<Index> categories, const Watcher& watcher) const {
  require(records.columns == given_.columns() && given_.first() + records.rows >= rows(),
          "the corrected rows do not fit those kept");
  ForecastSettings settings = settings_;
  settings.categories = std::move(categories);
  Forecaster model(std::move(settings), given_.first());
  for (Index i = 0; i < records.rows; ++i) {
    const Values record = records.row(i);
    check(record[0], record.subspan(1));
    model.given_.append(record);
  }
  model.timeline_ = timeline_.revised(times, model.rows());
  model.relearn(watcher);
  model.timeline_.commit(model.kept());
  return model;
}

}  // namespace analogon
