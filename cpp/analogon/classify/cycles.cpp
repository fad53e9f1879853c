#include "analogon/classify/cycles.hpp"

#include "analogon/support/saved.hpp"

namespace analogon::classify {
namespace {

constexpr double kMostInPhase = 1024;  // rows counted; then all the phase's counts are halved

}  // namespace

CycleExpert::CycleExpert(const Stream& stream) {
  for (Index cycle = 0; cycle < kCycles; ++cycle) {
    firsts_[cycle] = std::ssize(totals_);
    totals_.resize(totals_.size() + kPeriods[cycle]);
  }
  set_phases(stream);
}

void CycleExpert::set_phases(const Stream& stream) {
  for (Index cycle = 0; cycle < kCycles; ++cycle) phases_[cycle] = stream.now() % kPeriods[cycle];
}

double CycleExpert::chance(const Stream& stream, Index slot, Index label) const {
  const double strength = 2.0 * stream.classes();
  return (counts_[label * totals_.size() + slot] + strength * stream.frequency(label)) /
         (totals_[slot] + strength);
}

void CycleExpert::predict(const Stream& stream, Opinions out) const {
  double* chances = out.take(0);
  const Index now = slot(best());
  for (Index c = 0; c < stream.classes(); ++c) chances[c] = chance(stream, now, c);
}

void CycleExpert::learn(const Stream& stream, Opinions /*opinions*/, Index label) {
  constexpr double kKeep = 1 - 1.0 / 4096;
  std::array<double, kCycles> logs{};
  for (Index cycle = 0; cycle < kCycles; ++cycle) {
    const Index now = slot(cycle);
    logs[cycle] = chance(stream, now, label);
    ++counts_[label * totals_.size() + now];
    if (++totals_[now] < kMostInPhase) continue;
    totals_[now] = 0;
    for (std::size_t at = now; at < counts_.size(); at += totals_.size()) {
      totals_[now] += counts_[at] = std::floor(counts_[at] * 8) / 16;  // exact, and reaches 0
    }
  }
  loops().logs(logs.data(), kCycles, 1e-300, logs.data());
  for (Index cycle = 0; cycle < kCycles; ++cycle) {
    scores_[cycle] = kKeep * scores_[cycle] + (logs[cycle] - logs[0]);
  }
}

void CycleExpert::advance(const Stream& /*stream*/) {
  for (Index cycle = 0; cycle < kCycles; ++cycle) {
    phases_[cycle] = phases_[cycle] + 1 == kPeriods[cycle] ? 0 : phases_[cycle] + 1;
  }
}

Precedents CycleExpert::precedents(const Stream& stream, Index /*expert*/) const {
  const Index period = kPeriods[best()];
  Precedents found;
  for (Index row = stream.now() - period; period > 1 && row >= stream.history().first();
       row -= period) {
    if (stream.labelled(row)) found.rows.push_back(row);
  }
  return found;
}

void CycleExpert::serialize(const Archive& archive, const Stream& stream) {
  finite_numbers(archive, "scores", scores_);
  archive.fixed("counts", counts_);
  if (!archive.loading()) return;
  for (std::size_t at = 0; at < counts_.size(); ++at) {
    archive.check(counts_[at] >= 0 && counts_[at] <= kMostInPhase, "counts");
    totals_[at % totals_.size()] += counts_[at];
  }
  set_phases(stream);
}

}  // namespace analogon::classify
