// What a group of classifying experts is, and the settings that name one.
//
// A group has these methods, and is listed in ensemble.hpp:
//
//   std::vector<Expert> experts() const
//   void add_class()
//   void predict(stream, Probabilities)         changes nothing that a later call could notice
//   void learn(stream, Probabilities, label)    after predict, before the label joins the stream
//   void advance(stream)                   after each row has joined, labelled or not
//   void catch_up(stream, row)             after that row's late label has joined
//   Precedents precedents(stream, expert)  after predict; the closest or else the latest first
//   void serialize(archive, stream)        after the stream's own
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analogon/classify/rows.hpp"
#include "analogon/classify/stream.hpp"
#include "analogon/match/precedent.hpp"

namespace analogon::classify {

enum class Family : std::uint8_t {
  contexts,
  cells,
  cycles,
  logistic,
  neighbors,
  partition,
  kernel,
  nearest,
  correlation
};

// One grid of python/analogon/_classifier/grids.py. A family ignores the fields not its own.
struct Grid {
  bool scans() const {
    return family == Family::kernel || family == Family::nearest || family == Family::correlation;
  }

  Family family = Family::contexts;
  std::vector<Index> windows = {};  // ascending
  std::vector<double> levels =
      {};                 // ascending: cell levels, radii, neighbours, thresholds, seasons
  bool growing = false;   // a partition opens its windows and levels as rows come
  bool smooth = false;    // a kernel's weights fall with the distance
  Index most_inputs = 0;  // with more, cells are left out
};

// Neighbouring experts of one team are mixed with each other first.
struct Expert {
  std::string team;
  std::string name;
  double prior = 1;  // within the team
};

// A group's part of the table of experts by classes. Every expert sleeps until its row is taken.
struct Probabilities {
  double* probabilities;
  double* awake;  // NaN for an expert that sleeps
  Index stride;
  double weight = 1;  // of the label that is being learnt; see persistence.hpp

  const double* operator[](Index expert) const { return probabilities + expert * stride; }
  bool sleeps(Index expert) const { return std::isnan(awake[expert]); }
  double* take(Index expert) const {
    awake[expert] = 1;
    return probabilities + expert * stride;
  }
};

// The methods of a group that has no use for them.
struct Group {
  static void add_class() {}
  static void learn(const Stream& /*stream*/, Probabilities /*predictions*/, Index /*label*/) {}
  static void advance(const Stream& /*stream*/) {}
  static void catch_up(const Stream& /*stream*/, Index /*row*/) {}
  static Precedents precedents(const Stream& /*stream*/, Index /*expert*/) { return {}; }
  static void serialize(const Archive& /*archive*/, const Stream& /*stream*/) {}
};

}  // namespace analogon::classify
