#include "analogon/portfolio/holding_periods.hpp"

#include <algorithm>

#include "analogon/portfolio/saving.hpp"

namespace analogon {
namespace {

constexpr double kLargestRelative = 1e100;

void compound(std::vector<double>& product, Values relatives) {
  for (Index j = 0; j < std::ssize(product); ++j) {
    product[j] = std::min(product[j] * relatives[j], kLargestRelative);
  }
}

}  // namespace

HoldingPeriods::HoldingPeriods(Index assets, Index delay) : delay_(delay), bar_(assets) {}

HoldingPeriods::Holding HoldingPeriods::blank(Index age) const {
  const std::vector<double> ones(bar_.size(), 1.0);
  const std::vector<Standing> unlisted(bar_.size());
  return {age, ones, ones, unlisted, unlisted};
}

void HoldingPeriods::pass(const Period& period, bool decided) {
  if (decided) std::ranges::fill(bar_, 1.0);
  compound(bar_, period.relatives);
  if (delay_ == 0) return;
  if (decided) holdings_.push_back(blank(holdings_.empty() ? delay_ : 0));  // the first is on time
  const Index held = ended();
  for (Index i = 0; i < std::ssize(holdings_); ++i) {
    Holding& holding = holdings_[i];
    if (i > held) compound(holding.waited, period.relatives);
    if (i == held) {
      if (holding.age == delay_) std::ranges::copy(period.before, holding.before.begin());
      compound(holding.relatives, period.relatives);
      std::ranges::copy(period.after, holding.after.begin());
    }
    ++holding.age;
  }
}

// A holding is over once the next is due to be traded.
Index HoldingPeriods::ended() const {
  const auto due = [&](const Holding& holding) { return holding.age >= delay_; };
  return std::max<Index>(std::ranges::count_if(holdings_, due) - 1, 0);
}

void HoldingPeriods::drop_ended() {
  holdings_.erase(holdings_.begin(), holdings_.begin() + ended());
}

void HoldingPeriods::Holding::serialize(const Archive& archive) {
  archive.value("age", age, 1, Index{1} << 53);
  serialize_within(archive, "waited", waited, 0, kLargestRelative);
  serialize_within(archive, "relatives", relatives, 0, kLargestRelative);
  serialize_standings(archive, "before", before);
  serialize_standings(archive, "after", after);
}

void HoldingPeriods::serialize(const Archive& archive, Index unlearnt, bool within_bar) {
  if (within_bar) serialize_within(archive, "bar", bar_, 0, kLargestRelative);
  if (delay_ == 0) return;
  serialize_waiting(archive, holdings_, unlearnt, blank(0));
  const auto disorder = std::ranges::adjacent_find(holdings_, std::less_equal{}, &Holding::age);
  archive.check(disorder == holdings_.end(), "age");
}

}  // namespace analogon
