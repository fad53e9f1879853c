// The approximate solver (FITC) with j inducing points U, in O(n j^2) time and O(j^2) memory.
//
// With k(U, U) = R R' and V = k(X, U) R^-T, it takes K = V V' + D, where the diagonal D is the
// noise plus the variance that V misses. All else follows from E = I + V' D^-1 V and W = Y' D^-1 V.
#include <cmath>

#include "analogon/gp/algebra.hpp"
#include "analogon/gp/eigen_view.hpp"
#include "analogon/gp/inducing_points.hpp"

namespace analogon::gp {
namespace {

constexpr Index kBatch = InducingPoints::kBatch;

// Adds up work(first, count, sums) over batches of rows. Each of a fixed number of lanes has sums
// of its own, so the total does not depend on the number of threads.
template <class Sums, class Work>
Sums sum_over(Index first, Index end, Index points, Job& job, const Work& work) {
  const Index batches = pieces(end - first, kBatch);
  const Index lanes = std::min<Index>(batches, 8);
  std::vector<std::unique_ptr<Sums>> sums(lanes);
  const int threads = job.threads_for(static_cast<double>(end - first) * points * points);
  // Rounds keep the watcher's thread at work until the end.
  const Index round = lanes * std::max<Index>(1, 2'000'000 / (points * (points + 200)));
  for (Index start = 0; start < batches; start += round) {
    parallel_for(lanes, threads, [&](Index lane, int worker) {
      if (!sums[lane]) sums[lane] = std::make_unique<Sums>(work.zero());
      for (Index batch = start + lane; batch < std::min(batches, start + round); batch += lanes) {
        if (worker == 0) job.poll(static_cast<double>(batch) / batches);
        const Index row = first + batch * kBatch;
        work.add(row, std::min(kBatch, end - row), *sums[lane]);
      }
    });
  }
  for (Index lane = 1; lane < lanes; ++lane) sums[0]->add(*sums[lane]);
  return std::move(*sums[0]);
}

class InducingSolver final : public InducingPoints {
 public:
  InducingSolver(const Sample& sample, const Kernel& kernel, double noise, Table points)
      : InducingPoints(sample, kernel, noise, points), totals_(zero_totals()) {}

  bool learn(Job& job) override {
    if (size_ == 0 && !factorise_points()) return false;
    totals_.add(sum_over<Totals>(size_, sample_.size(), count_, job, Learning{*this}));
    size_ = sample_.size();
    return !totals_.singular &&
           condition(totals_.information, totals_.projected, totals_.gram, totals_.log_determinant);
  }

  double missed_variance() const override {
    return totals_.prior > 0 ? totals_.missed / totals_.prior : 0;
  }

  // Let H = (G G' - K^-1) / 2 have the diagonal h, and T = (H - diag(h)) V. The gradient weighs
  // dk(X, U) by 2 T R^-1, dk(U, U) by -R^-T V' T R^-1, and the diagonal of dk(X, X) by h.
  //
  // The entries of h + D^-1 / 2 are positive, so S = V' (diag(h) + D^-1 / 2) V is a square, which
  // takes half the time of a product. Then -2 V' T = 2 S - (V' G) (G' V) - (E - I) + (I - E^-1).
  std::vector<double> gradient(Block mix, Job& job) override {
    const Matrix mixed = algebra().product(Form::atb, mix, weights_);
    Slopes slopes = sum_over<Slopes>(0, size_, count_, job, Differentiating{*this, mix, mixed});
    const Matrix inner = Matrix::identity(count_);
    algebra().solve_transposed(posterior_, inner);
    algebra().solve(posterior_, inner);
    algebra().multiply(Form::atb, -0.5, mixed, mixed, -0.5, inner);
    slopes.square.add(-0.5, totals_.information);
    view(inner).matrix() +=
        Eigen::MatrixXd(view(slopes.square).matrix().selfadjointView<Eigen::Lower>());
    view(inner).matrix().diagonal().array() += 0.5;
    add_points_gradient(inner, slopes.gradient);
    return slopes.gradient;
  }

 private:
  struct Totals {
    Matrix information;  // V' D^-1 V
    Matrix projected;    // W
    Matrix gram;         // Y' D^-1 Y
    double log_determinant = 0, missed = 0, prior = 0;
    bool singular = false;

    void add(const Totals& other) {
      information.add(1, other.information);
      projected.add(1, other.projected);
      gram.add(1, other.gram);
      log_determinant += other.log_determinant;
      missed += other.missed;
      prior += other.prior;
      singular = singular || other.singular;
    }
  };

  struct Slopes {
    Matrix square;  // S
    std::vector<double> gradient;

    void add(const Slopes& other) {
      square.add(1, other.square);
      for (std::size_t p = 0; p < gradient.size(); ++p) gradient[p] += other.gradient[p];
    }
  };

  // Some rows of the sample.
  struct Batch {
    Batch(const InducingSolver& solver, Index first, Index count)
        : x(row_range(solver.sample_.x(), first, count)),
          places(solver.features(x)),
          v(solver.cross_of(places)),
          targets(solver.gram_.rows, count) {
      algebra().solve_transposed(solver.root_, v);
      missed = diagonal = solver.missed_at(x, v);
      for (Index i = 0; i < count; ++i) {
        diagonal[i] += solver.noise_at(first + i);
        solver.sample_.write_targets(first + i, targets.column(i));
      }
    }
    Table x;
    Matrix places, v, targets;  // the last is Y'
    std::vector<double> missed, diagonal;
  };

  struct Learning {
    const InducingSolver& solver;

    Totals zero() const { return solver.zero_totals(); }
    void add(Index first, Index count, Totals& totals) const {
      const Batch batch(solver, first, count);
      std::vector<double> scales(count);
      for (Index i = 0; i < count; ++i) {
        const double prior = solver.kernel_.diagonal(batch.x.row(i));
        if (!(batch.diagonal[i] > kLeastPivot * prior)) totals.singular = true;
        totals.log_determinant += std::log(batch.diagonal[i]);
        totals.missed += batch.missed[i];
        totals.prior += prior;
        scales[i] = 1 / std::sqrt(batch.diagonal[i]);
      }
      const Matrix targets = transpose_of(batch.targets);
      scale_rows(targets, scales);
      scale_rows(batch.v, scales);
      algebra().add_square(Form::atb, 1, batch.v, totals.information);
      algebra().multiply(Form::atb, 1, targets, batch.v, 1, totals.projected);
      algebra().multiply(Form::atb, 1, targets, targets, 1, totals.gram);
    }
  };

  struct Differentiating {
    const InducingSolver& solver;
    Block mix;
    Block mixed;  // G' V

    Slopes zero() const {
      return {Matrix(solver.count_, solver.count_, 0.0),
              std::vector<double>(solver.kernel_.parameter_count() + 1)};
    }
    void add(Index first, Index count, Slopes& slopes) const {
      const Batch batch(solver, first, count);
      std::vector<double> precisions(count), h(count), raised(count);  // the last is h + D^-1 / 2
      view(precisions) = view(batch.diagonal).inverse();
      const Matrix g = algebra().product(Form::atb, batch.targets, mix);
      algebra().multiply(Form::abt, -1, batch.v, mixed, 1, g);
      scale_rows(g, precisions);
      const Matrix t = Matrix::copy_of(batch.v);
      scale_rows(t, precisions);
      algebra().solve_transposed(solver.posterior_, t);
      add_row_norms(t, 0.5, raised.data());
      add_row_norms(g, 0.5, raised.data());
      view(h) = view(raised) - view(precisions) / 2;
      algebra().solve(solver.posterior_, t);  // K^-1 V

      view(t) += 2 * (view(batch.v).colwise() * view(h));
      algebra().multiply(Form::ab, 1, g, mixed, -1, t);  // 2 T
      view(raised) = view(raised).sqrt();
      scale_rows(batch.v, raised);
      algebra().add_square(Form::atb, 1, batch.v, slopes.square);
      algebra().solve(solver.root_, t);
      solver.kernel_.add_gradient(batch.places, solver.points_, t, slopes.gradient);
      for (Index i = 0; i < count; ++i) {
        slopes.gradient.back() += h[i] * solver.sample_.noise_factor(first + i);
        const Block place = batch.places.row_range(i, 1);
        solver.kernel_.add_gradient(place, place, {&h[i], 1, 1, 1}, slopes.gradient);
      }
    }
  };

  Totals zero_totals() const {
    return {Matrix(count_, count_, 0.0), Matrix(gram_.rows, count_, 0.0),
            Matrix(gram_.rows, gram_.rows, 0.0)};
  }

  Index size_ = 0;
  Totals totals_;
};

}  // namespace

std::unique_ptr<Solver> inducing_solver(const Sample& sample, const Kernel& kernel, double noise,
                                        Table points) {
  return std::make_unique<InducingSolver>(sample, kernel, noise, points);
}

}  // namespace analogon::gp
