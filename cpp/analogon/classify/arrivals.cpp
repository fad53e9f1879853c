#include "analogon/classify/arrivals.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace analogon::classify {

double Arrivals::label(Index row) const {
  const auto found = outside_.find(row);
  return found == outside_.end() ? kMissing : static_cast<double>(found->second);
}

Index Arrivals::classes_held() const {
  return held_.empty() ? 0 : 1 + std::ranges::max(held_, {}, &Arrival::label).label;
}

void Arrivals::hold(Arrival arrival) {
  held_.insert(std::ranges::upper_bound(held_, arrival.due, {}, &Arrival::due), arrival);
  outside_[arrival.row] = arrival.label;
}

std::optional<Arrivals::Arrival> Arrivals::release(Index rows) {
  if (held_.empty() || held_.front().due > rows) return {};
  past_.push_back(held_.front());
  held_.pop_front();
  return past_.back();
}

void Arrivals::forget_before(Index row) {
  while (!past_.empty() && past_.front().row < row) past_.pop_front();
  if (!outside_.empty()) outside_.erase(outside_.begin(), outside_.lower_bound(row));
}

std::vector<Arrivals::Arrival> Arrivals::listed(Index first_row) const {
  std::vector<Arrival> all;
  for (const auto* part : {&past_, &held_}) {
    std::ranges::copy_if(*part, std::back_inserter(all),
                         [&](const Arrival& arrival) { return arrival.row >= first_row; });
  }
  return all;
}

Arrivals Arrivals::rewound(Index first_row) const {
  Arrivals again;
  for (const Arrival& arrival : listed(first_row)) again.hold(arrival);
  return again;
}

void Arrivals::serialize(const Archive& archive, const History& history, Index column,
                         Index classes) {
  std::vector<Index> rows, labels, dues;
  for (const auto& [row, label, due] : listed(history.first())) {
    rows.push_back(row);
    labels.push_back(label);
    dues.push_back(due);
  }
  archive.growing("rows", rows);
  archive.growing("labels", labels);
  archive.growing("dues", dues);
  if (!archive.loading()) return;
  archive.check(std::set(rows.begin(), rows.end()).size() == rows.size(), "rows");
  archive.check(labels.size() == rows.size(), "labels");
  archive.check(dues.size() == rows.size() && std::ranges::is_sorted(dues), "dues");
  for (std::size_t i = 0; i < rows.size(); ++i) {
    archive.check(rows[i] >= history.first() && rows[i] < std::min(history.end(), dues[i]), "rows");
    const bool held = dues[i] > history.end();
    const double entered = history.at(column, rows[i]);
    archive.check(labels[i] >= 0 && labels[i] < classes + (held ? std::ssize(rows) : 0), "labels");
    archive.check(std::isnan(entered) || (!held && entered == static_cast<double>(labels[i])),
                  "labels");
    (held ? held_ : past_).push_back({rows[i], labels[i], dues[i]});
    if (std::isnan(entered)) outside_[rows[i]] = labels[i];
  }
}

}  // namespace analogon::classify
