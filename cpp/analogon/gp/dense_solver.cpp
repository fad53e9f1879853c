// The exact solver for any kernel: K = L L', in O(n^3) time and n^2 / 2 doubles.
//
// L is kept as panels of rows, each as wide as its last row. So new rows never move old ones, and
// a fit, an update and a prediction are all the same step: rows of covariances times L^-T.
#include <atomic>
#include <cmath>

#include "analogon/gp/algebra.hpp"
#include "analogon/gp/eigen_view.hpp"
#include "analogon/gp/solver.hpp"
#include "analogon/support/random.hpp"

namespace analogon::gp {
namespace {

// Consecutive rows of L within one panel.
struct Band {
  Index first;
  Index count;
  Index end() const { return first + count; }
};

// How many tiles of each band are final, for tasks that wait on one another.
class Finished {
 public:
  explicit Finished(Index bands) : tiles_(bands) {}

  void set(Index band, Index tiles) {
    int seen = tiles_[band];
    while (seen != kAbandoned &&
           !tiles_[band].compare_exchange_weak(seen, static_cast<int>(tiles))) {
    }
    tiles_[band].notify_all();
  }
  bool await(Index band, Index tiles) {  // false if the work was abandoned
    int seen = tiles_[band];
    for (; seen != kAbandoned && seen < tiles; seen = tiles_[band]) tiles_[band].wait(seen);
    return seen != kAbandoned;
  }
  void abandon() {
    for (Index band = 0; band < std::ssize(tiles_); ++band) set(band, kAbandoned);
  }

 private:
  static constexpr int kAbandoned = -1;
  std::vector<std::atomic<int>> tiles_;
};

class DenseSolver final : public Solver {
 public:
  DenseSolver(const Sample& sample, const Kernel& kernel, double noise)
      : Solver(sample, kernel, noise), height_(sample.size() < 1500 ? 120 : 240) {}

  bool learn(Job& job) override {
    const Index known = size_;
    size_ = sample_.size();
    while (std::ssize(panels_) * height_ < size_) {
      panels_.emplace_back(height_, (std::ssize(panels_) + 1) * height_);
    }
    features_ = features(sample_.x());
    weights_ = {};
    whitened_.resize(size_ * gram_.rows);
    for (Index row = known; row < size_; ++row) sample_.write_targets(row, whitened().column(row));
    if (!(known > 0 && size_ == known + 1 ? append_row(known) : factorise(known, job)))
      return false;

    const Block fresh = whitened().column_range(known, size_ - known);
    algebra().multiply(Form::abt, 1, fresh, fresh, 1, gram_);
    for (Index row = known; row < size_; ++row) {
      log_determinant_ += 2 * std::log(rows_of({row, 1})(0, row));
    }
    return true;
  }

  BasePrediction predict(Table x, bool variances, Job& job) override {
    BasePrediction result{Matrix(x.rows, gram_.rows), std::vector<double>(variances ? x.rows : 0)};
    if (!variances) find_weights();
    // Batches of equal size, and an even number of them, keep the threads equally busy.
    const Index batches = x.rows <= 32 ? 1 : 2 * pieces(x.rows, size_ > 10'000 ? 128 : 512);
    const Index batch = 8 * pieces(pieces(x.rows, batches), 8);
    const double operations = static_cast<double>(x.rows) * size_ * (variances ? size_ + 200 : 200);
    job.for_each(x.rows == 0 ? 0 : pieces(x.rows, batch), operations, [&](Index task) {
      const Index first = task * batch;
      const Table points = row_range(x, first, std::min(batch, x.rows - first));
      const Block means = result.means.row_range(first, points.rows);
      if (variances) {
        predict_with_variances(points, means, &result.variances[first]);
      } else {
        predict_means(points, means);
      }
    });
    return result;
  }

  Matrix covariance(Table x, Job& job) override {
    const Matrix points = features(x);
    const Matrix cross(x.rows, size_);
    Matrix result(x.rows, x.rows);
    const std::vector<Band> batches = bands(0, x.rows, 64);
    const double operations = static_cast<double>(x.rows) * size_ * (size_ + x.rows);
    job.for_each(std::ssize(batches), operations, [&](Index task) {
      const Band batch = batches[task];
      const Block rows = cross.row_range(batch.first, batch.count);
      kernel_.evaluate(points.row_range(batch.first, batch.count), features_, rows);
      whiten(rows, 0);
    });
    job.for_each(std::ssize(batches), operations, [&](Index task) {
      const Band batch = batches[task];
      const Block columns = result.column_range(batch.first, batch.count);
      kernel_.evaluate(points, points.row_range(batch.first, batch.count), columns);
      algebra().multiply(Form::abt, -1, cross, cross.row_range(batch.first, batch.count), 1,
                         columns);
    });
    return result;
  }

  // K^-1 = V V' with V = L^-T. Each tile of it is used once and never stored.
  std::vector<double> gradient(Block mix, Job& job) override {
    const std::vector<Band> all = bands(0, size_, height_);
    std::vector<Matrix> inverse;  // each band of V, from its diagonal on
    inverse.reserve(all.size());
    for (const Band band : all) inverse.emplace_back(band.count, size_ - band.first);
    parallel_for(std::ssize(all), job.threads_for(std::pow(size_, 3) / 3),
                 [&](Index i, int worker) {
                   inverse[i].fill(0);
                   for (Index row = 0; row < all[i].count; ++row) inverse[i](row, row) = 1;
                   whiten(inverse[i], all[i].first, worker == 0 ? &job : nullptr);
                 });
    return gradient_given(mix, job, [&](Band a, Band b, double factor, Block tile) {
      const Block later =
          inverse[b.first / height_].column_range(a.first - b.first, size_ - a.first);
      algebra().multiply(Form::abt, factor, inverse[a.first / height_], later, 0, tile);
    });
  }

  // K^-1 is the mean of Z' Z for Z = S L^-1, where row c of S holds random signs in every m-th
  // column from c on. That costs O(m n^2), and with p parameters it loses at most p / 2m of the
  // likelihood on average (Stein, Chen and Anitescu, 2013).
  std::vector<double> rough_gradient(Block mix, Job& job) override {
    constexpr Index kProbes = 240;
    constexpr Index kParts = 2;  // fixed, so that rounding does not depend on the threads
    const Matrix probes(kProbes, size_, 0.0);
    Random random(0);
    for (Index i = 0; i < size_; ++i) probes(i % kProbes, i) = random.below(2) == 0 ? -1 : 1;
    job.for_each(kParts, kInfinity, [&](Index part) {
      unwhiten(probes.row_range(part * kProbes / kParts, kProbes / kParts));
    });
    return gradient_given(mix, job, [&](Band a, Band b, double factor, Block tile) {
      algebra().multiply(Form::atb, factor, probes.column_range(a.first, a.count),
                         probes.column_range(b.first, b.count), 0, tile);
    });
  }

 private:
  // write_inverse(a, b, factor, tile) sets the tile to that multiple of K^-1 on two bands.
  std::vector<double> gradient_given(
      Block mix, Job& job, const std::function<void(Band, Band, double, Block)>& write_inverse) {
    find_weights();
    const Matrix mixed = algebra().product(Form::atb, weights_, mix);
    const std::vector<Band> all = bands(0, size_, height_);
    const Index count = std::ssize(all);
    const double operations = std::pow(size_, 3) / 3;
    std::vector<std::pair<Index, Index>> tiles;
    for (Index i = 0; i < count; ++i) {
      for (Index j = 0; j <= i; ++j) tiles.emplace_back(i, j);
    }
    const Index parameters = kernel_.parameter_count() + 1;
    const Matrix parts(parameters, std::ssize(tiles), 0.0);
    job.for_each(std::ssize(tiles), operations, [&](Index task) {
      const auto [i, j] = tiles[task];
      const Band a = all[i], b = all[j];
      const double half = i == j ? 0.5 : 1;  // a tile below the diagonal also stands for its mirror
      const Matrix weights(a.count, b.count);
      write_inverse(a, b, -half, weights);
      algebra().multiply(Form::abt, half, mixed.row_range(a.first, a.count),
                         mixed.row_range(b.first, b.count), 1, weights);
      for (Index row = 0; i == j && row < a.count; ++row) {
        parts(parameters - 1, task) += weights(row, row) * sample_.noise_factor(a.first + row);
      }
      kernel_.add_gradient(features_of(a), features_of(b), weights,
                           {parts.column(task), static_cast<std::size_t>(parameters)});
    });
    std::vector<double> total(parameters);
    view(total) = view(parts).rowwise().sum();
    return total;
  }

  // The rows from `first` to `end`, cut at each multiple of `height`.
  static std::vector<Band> bands(Index first, Index end, Index height) {
    std::vector<Band> result;
    for (; first < end; first = result.back().end()) {
      result.push_back({first, std::min(end, (first / height + 1) * height) - first});
    }
    return result;
  }

  Block rows_of(Band band) const {
    return panels_[band.first / height_].row_range(band.first % height_, band.count);
  }
  Block diagonal_of(Band band) const { return rows_of(band).column_range(band.first, band.count); }
  Block features_of(Band band) const { return features_.row_range(band.first, band.count); }
  Block whitened() { return {whitened_.data(), gram_.rows, size_, gram_.rows}; }  // Y' L^-T

  // Column 0 of `rows` stands for column `start` of K. Takes what the columns before the band
  // explain from those of the band, and returns the latter.
  Block eliminate(Block rows, Index start, Band band) const {
    const Index before = band.first - start;
    const Block tile = rows.column_range(before, band.count);
    if (before > 0) {
      algebra().multiply(Form::abt, -1, rows.column_range(0, before),
                         rows_of(band).column_range(start, before), 1, tile);
    }
    return tile;
  }

  // rows = rows L^-T, for rows that are zero before the column `start` and are given from it on.
  void whiten(Block rows, Index start, Job* job = nullptr) const {
    for (const Band band : bands(start, start + rows.columns, height_)) {
      if (job != nullptr) job->poll();
      algebra().solve_transposed(diagonal_of(band), eliminate(rows, start, band));
    }
  }

  // rows = rows L^-1
  void unwhiten(Block rows) const {
    const std::vector<Band> all = bands(0, size_, height_);
    for (auto band = all.rbegin(); band != all.rend(); ++band) {
      const Block tile = rows.column_range(band->first, band->count);
      algebra().solve(diagonal_of(*band), tile);
      if (band->first == 0) break;
      algebra().multiply(Form::ab, -1, tile, rows_of(*band).column_range(0, band->first), 1,
                         rows.column_range(0, band->first));
    }
  }

  // Fills the rows of L from `known` on, one column of tiles after another. Tasks are taken in
  // order, so those that a task waits for are already running.
  bool factorise(Index known, Job& job) {
    std::vector<Band> all = bands(0, known, height_);
    const Index old = std::ssize(all);
    for (const Band band : bands(known, size_, height_)) all.push_back(band);
    const Index count = std::ssize(all);
    Finished finished(count);
    std::vector<std::pair<Index, Index>> tiles;
    for (Index k = 0; k < count; ++k) {
      if (k < old) finished.set(k, k + 1);
      for (Index i = std::max(k, old); i < count; ++i) tiles.emplace_back(i, k);
    }

    const double operations = static_cast<double>(size_ - known) * size_ * size_ / 3;
    const int threads = count - old > 1 ? job.threads_for(operations) : 1;
    parallel_for(std::ssize(tiles), threads, [&](Index task, int worker) {
      try {
        if (worker == 0) job.poll(square(static_cast<double>(task) / std::ssize(tiles)));
        const auto [i, k] = tiles[task];
        if (!finished.await(i, k) || !finished.await(k, k)) return;
        if (i == k) {
          if (!factorise_diagonal(all[k])) return finished.abandon();
        } else {
          const Block rows = rows_of(all[i]);
          kernel_.evaluate(features_of(all[i]), features_of(all[k]),
                           rows.column_range(all[k].first, all[k].count));
          const Block tile = eliminate(rows, 0, all[k]);
          if (!finished.await(k, k + 1)) return;
          algebra().solve_transposed(diagonal_of(all[k]), tile);
        }
        finished.set(i, k + 1);
      } catch (...) {
        finished.abandon();
        throw;
      }
    });
    return finished.await(count - 1, count);
  }

  // A row of a panel is scattered over memory, so one alone is worked on in a copy.
  bool append_row(Index row) {
    const Matrix cross(1, row);
    kernel_.evaluate(features_of({row, 1}), features_of({0, row}), cross);
    whiten(cross, 0);
    const Block target = rows_of({row, 1});
    for (Index j = 0; j < row; ++j) target(0, j) = cross(0, j);
    return factorise_diagonal({row, 1});
  }

  bool factorise_diagonal(Band band) {
    const Block tile = diagonal_of(band);
    kernel_.evaluate(features_of(band), features_of(band), tile);
    std::vector<double> priors(band.count);
    for (Index i = 0; i < band.count; ++i) priors[i] = tile(i, i) += noise_at(band.first + i);
    if (band.first > 0)
      algebra().add_square(Form::abt, -1, rows_of(band).column_range(0, band.first), tile);
    if (!algebra().cholesky(tile)) return false;
    for (Index i = 0; i < band.count; ++i) {
      if (!(square(tile(i, i)) > kLeastPivot * priors[i])) return false;
    }
    algebra().solve_transposed(tile, eliminate(whitened(), 0, band));
    return true;
  }

  // Y' K^-1, with which a mean costs O(n). An update does not need it, so it waits to be asked for.
  void find_weights() {
    if (weights_.columns > 0) return;
    Matrix weights = Matrix::copy_of(whitened());
    unwhiten(weights);
    weights_ = std::move(weights);
  }

  void predict_means(Table x, Block means) const {
    const Matrix points = features(x);
    const Index width = std::clamp<Index>(32'768 / x.rows, 1, size_);  // a tile stays in cache
    const Matrix cross(x.rows, width);
    for (const Band band : bands(0, size_, width)) {
      const Block tile = cross.column_range(0, band.count);
      kernel_.evaluate(points, features_of(band), tile);
      algebra().multiply(Form::abt, 1, tile, weights_.column_range(band.first, band.count),
                         band.first == 0 ? 0 : 1, means);
    }
  }

  void predict_with_variances(Table x, Block means, double* variances) {
    const Matrix cross(x.rows, size_);
    kernel_.evaluate(features(x), features_, cross);
    whiten(cross, 0);
    algebra().multiply(Form::abt, 1, cross, whitened(), 0, means);
    add_row_norms(cross, 1, variances);
    for (Index i = 0; i < x.rows; ++i) {
      variances[i] = std::max(kernel_.diagonal(x.row(i)) - variances[i], 0.0);
    }
  }

  Index height_;  // of a panel: short ones share a small problem evenly, tall ones suit BLAS
  Index size_ = 0;
  std::vector<Matrix> panels_;
  Matrix features_;
  std::vector<double> whitened_;
  Matrix weights_;
};

}  // namespace

std::unique_ptr<Solver> dense_solver(const Sample& sample, const Kernel& kernel, double noise) {
  return std::make_unique<DenseSolver>(sample, kernel, noise);
}

}  // namespace analogon::gp
