#include "analogon/classify/issued.hpp"

namespace analogon::classify {

void IssuedLog::serialize(const Archive& archive, Index features, Index predictions,
                          Index classes) {
  std::vector<Index> rows, known;
  std::vector<double> numbers;
  for (const auto& [row, issued] : rows_) {
    rows.push_back(row);
    known.push_back(issued.classes);
    numbers.insert(numbers.end(), issued.features.begin(), issued.features.end());
    numbers.insert(numbers.end(), issued.predictions.begin(), issued.predictions.end());
  }
  archive.growing("rows", rows);
  archive.growing("classes", known);
  archive.growing("numbers", numbers);
  if (!archive.loading()) return;
  archive.check(known.size() == rows.size(), "classes");
  Values rest = numbers;
  const auto next = [&](Index count, double least, double most) {
    archive.check(count <= std::ssize(rest), "numbers");
    std::vector<double> part(rest.begin(), rest.begin() + count);
    rest = rest.subspan(count);
    archive.check(std::ranges::all_of(part, [&](double x) { return x >= least && x <= most; }),
                  "numbers");
    return part;
  };
  for (std::size_t i = 0; i < rows.size(); ++i) {
    archive.check(known[i] >= 0 && known[i] <= classes, "classes");
    add(rows[i], {known[i], next(features, -100, 100), next(predictions * known[i], 0, 1.001)});
  }
}

}  // namespace analogon::classify
