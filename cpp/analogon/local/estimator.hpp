// A fitted neighbours, kernel or partition estimator.
//
// It never changes: learning more rows gives a new one that shares most of its memory. So any
// number of threads may use it, and a call that fails or is stopped leaves nothing half done.
//
// The rows are kept in parts, oldest first, each with its own tree and over four times the size of
// the next. There are O(log n) of them, and a row is built into a tree O(log n) times.
#pragma once

#include <memory>
#include <vector>

#include "analogon/local/averager.hpp"
#include "analogon/local/settings.hpp"

namespace analogon::local {

class Estimator {
 public:
  struct Rows {
    std::vector<double> features, targets;
  };

  Estimator(Settings settings, Index columns);  // with no rows yet

  const Settings& settings() const { return settings_; }
  Index columns() const { return columns_; }
  Index rows() const { return rows_; }
  Index labels() const { return labels_; }  // one more than the largest; 0 for a regression
  // Extending an empty estimator by each of these in turn gives this one, to the bit.
  std::vector<const Rows*> parts() const;

  Estimator extended(Table features, Values targets, Job& job) const;
  // The same, with the columns scaled and the size chosen afresh from all of the rows.
  Estimator tuned(Table features, Values targets, Job& job) const;

  // Each advances the job by one for each query. Label i is reported as class classes[i], and the
  // lowest class wins a tie.
  void means(Table queries, double* out, Job& job) const;
  void shares(Table queries, std::span<const Index> classes, double* out, Job& job) const;
  void winners(Table queries, std::span<const Index> classes, Index* out, Job& job) const;

 private:
  struct Part {
    Rows rows;
    Searchable searchable;
  };

  void check(Table features) const;
  Index labels_after(Table features, Values targets) const;
  Rows joined(std::size_t first_part, Table features, Values targets) const;
  Table table(const Rows& rows) const;
  void append(Rows rows, Job& job);
  void predict(Table queries, const Sink& sink, Job& job) const;

  Settings settings_;
  Index columns_;
  Index rows_ = 0;
  Index labels_ = 0;
  std::vector<std::shared_ptr<const Part>> parts_;
};

}  // namespace analogon::local
