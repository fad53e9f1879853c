#include "analogon/combine/forecast_log.hpp"

#include <algorithm>

#include "analogon/support/saved.hpp"

namespace analogon {

void ForecastLog::write(Record record, Values mixed, double outcome, Values forecasts) {
  const auto place = std::ranges::copy(mixed, record.begin()).out;
  *place = outcome;
  std::ranges::copy(forecasts, place + 1);
}

void ForecastLog::append(Values mixed, double outcome, Values forecasts, bool dated) {
  if (dated || !records_.empty()) {
    if (limit_ > 0 && held() >= 2 * limit_) {
      records_.drop_front((held() - limit_) * width_);
      std::erase_if(strays_, [&](const auto& stray) { return stray.second.arrival < first(); });
    }
    records_.resize(records_.size() + width_);
    write({records_.end() - width_, records_.end()}, mixed, outcome, forecasts);
  }
  ++end_;
}

ForecastLog::Record ForecastLog::find(Index row, Index instant) {
  if (row >= first() && row < end_) {
    return {records_.end() - (end_ - row) * width_, static_cast<std::size_t>(width_)};
  }
  const auto stray = row < 0 ? strays_.find(instant) : strays_.end();
  if (stray == strays_.end() || stray->second.arrival < first()) return {};
  return stray->second.record;
}

ForecastLog::Record ForecastLog::add_stray(Index instant, Values mixed, Values forecasts) {
  std::vector<double> record(width_);
  write(record, mixed, kMissing, forecasts);
  return (strays_[instant] = {end_, std::move(record)}).record;
}

void ForecastLog::serialize(const Archive& archive) {
  archive.value("end", end_, 0, kMostSteps);
  if (archive.loading()) {
    archive.growing("records", records_);
    archive.check(records_.size() % width_ == 0 && held() <= end_, "records");
  } else {
    std::span kept(records_.end() - (end_ - first()) * width_, records_.end());
    archive.fixed("records", kept);
  }
  serialize_strays(archive.scope("strays"));
}

void ForecastLog::serialize_strays(const Archive& archive) {
  std::vector<Index> instants, arrivals;
  std::vector<double> records;
  for (const auto& [instant, stray] : strays_) {
    if (stray.arrival < first()) continue;
    instants.push_back(instant);
    arrivals.push_back(stray.arrival);
    records.insert(records.end(), stray.record.begin(), stray.record.end());
  }
  archive.growing("instants", instants);
  archive.growing("arrivals", arrivals);
  archive.growing("records", records);
  if (!archive.loading()) return;
  const Index count = std::ssize(instants);
  archive.check(std::ssize(arrivals) == count && std::ssize(records) == count * width_, "records");
  for (Index i = 0; i < count; ++i) {
    const auto record = records.begin() + i * width_;
    strays_[instants[i]] = {arrivals[i], {record, record + width_}};
  }
}

}  // namespace analogon
