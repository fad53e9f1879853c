#include "analogon/classify/drivers.hpp"

#include <numeric>

namespace analogon::classify {
namespace {

constexpr Index kMostTried = 256;  // of the inputs, and of the tokens

bool has(Bag bag, Index key) { return std::ranges::binary_search(bag, key, {}, &Token::key); }

// A common category carries part of the intercept, which its absence would take away. So a token
// counts only as far as other rows lack it, and those that come and go share what then remains.
void centre(const Stream& stream, Bag bag, std::span<double> effects,
            const std::function<double(Bag)>& change_with) {
  constexpr Index kRecentRows = 64;
  const Index rows = std::min(kRecentRows, stream.now() - stream.history().first());
  std::vector<double> shares(bag.size());
  double remainder = 0;
  for (Index row = stream.now() - rows; row < stream.now() && !bag.empty(); ++row) {
    remainder += change_with(stream.bag(row)) / rows;
    for (std::size_t i = 0; i < bag.size(); ++i) {
      shares[i] += has(stream.bag(row), bag[i].key) ? 1.0 / rows : 0;
    }
  }
  double variances = 1e-9;
  for (std::size_t i = 0; i < bag.size(); ++i) {
    // A token with a value of its own can matter even if every row has it.
    if (bag[i].value != 1) shares[i] = 0;
    remainder -= effects[i] *= 1 - shares[i];
    variances += shares[i] * (1 - shares[i]);
  }
  for (std::size_t i = 0; i < bag.size(); ++i) {
    effects[i] += remainder * shares[i] * (1 - shares[i]) / variances;
  }
}

// Each input is weighed by how far one spread of it moves the log odds, and a token by its effect.
std::vector<Index> rows_alike(const Stream& stream, Values inputs, Values slopes, Bag bag,
                              Values effects) {
  constexpr double kFarthest = 16;  // spreads
  constexpr double kUnknown = 2;
  constexpr Index kMostRows = 32;
  const History& history = stream.history();
  std::vector<std::pair<double, Index>> ranked;  // by distance, and minus the row
  for (Index row = history.first(); row < stream.now(); ++row) {
    if (!stream.labelled(row)) continue;
    double distance = 0;
    for (Index j = 0; j < std::ssize(inputs); ++j) {
      if (slopes[j] == 0) continue;
      const double gap =
          std::abs(history.at(Stream::input(j), row) - inputs[j]) / stream.features().spread(j);
      distance += square(slopes[j] * (std::isnan(gap) ? kUnknown : std::min(gap, kFarthest)));
    }
    for (std::size_t i = 0; i < bag.size(); ++i) {
      distance += has(stream.bag(row), bag[i].key) ? 0 : square(effects[i]);
    }
    ranked.emplace_back(distance, -row);
  }
  const Index count = std::min(kMostRows, static_cast<Index>(std::sqrt(ranked.size())));
  std::ranges::partial_sort(ranked, ranked.begin() + count);
  std::vector<Index> rows(count);
  for (Index i = 0; i < count; ++i) rows[i] = -ranked[i].second;
  return rows;
}

}  // namespace

Drivers find_drivers(const Stream& stream, Values inputs, Bag bag,
                     const std::function<double(Values, Bag)>& probability) {
  constexpr double kMatters = 0.5;  // in log odds
  const auto log_odds = [&](Values values, Bag tokens) {
    const double p = std::clamp(probability(values, tokens), 1e-9, 1 - 1e-9);
    return std::log(p / (1 - p));
  };
  const Features& features = stream.features();
  const double present = log_odds(inputs, bag);
  std::vector<Index> tried;
  for (Index j = 0; j < std::ssize(inputs); ++j) {
    if (!std::isnan(inputs[j]) && features.spread(j) > 0) tried.push_back(j);
  }
  std::ranges::stable_sort(tried, {}, [&](Index j) {
    return -std::abs(inputs[j] - features.usual(j)) / features.spread(j);
  });
  tried.resize(std::min<Index>(std::ssize(tried), kMostTried));

  Drivers found{std::vector<double>(inputs.size()), std::vector<double>(bag.size()), {}};
  std::vector<double> changed(inputs.begin(), inputs.end());
  std::vector<double> slopes(inputs.size());
  double largest = 0;
  for (const Index j : tried) {
    const auto change_at = [&](double value) {
      changed[j] = value;
      return present - log_odds(changed, bag);
    };
    found.inputs[j] = change_at(features.usual(j));
    slopes[j] = std::midpoint(std::abs(change_at(inputs[j] - features.spread(j))),
                              std::abs(change_at(inputs[j] + features.spread(j))));
    changed[j] = inputs[j];
    largest = std::max({largest, slopes[j], std::abs(found.inputs[j])});
  }
  for (Index i = 0; i < std::min<Index>(std::ssize(bag), kMostTried); ++i) {
    std::vector<Token> others(bag.begin(), bag.end());
    others.erase(others.begin() + i);
    found.tokens[i] = present - log_odds(inputs, others);
  }
  centre(stream, bag, found.tokens, [&](Bag other) { return present - log_odds(inputs, other); });
  for (const double effect : found.tokens) largest = std::max(largest, std::abs(effect));
  if (largest >= kMatters) found.rows = rows_alike(stream, inputs, slopes, bag, found.tokens);
  return found;
}

double disagreement(const Stream& stream, const std::vector<Index>& rows, Values probabilities) {
  if (rows.empty()) return kInfinity;
  std::vector<double> gaps(probabilities.begin(), probabilities.end());
  for (const Index row : rows) gaps[stream.label(row)] -= 1.0 / static_cast<double>(rows.size());
  double total = 0;
  for (const double gap : gaps) total += std::abs(gap) / 2;
  return total;
}

}  // namespace analogon::classify
