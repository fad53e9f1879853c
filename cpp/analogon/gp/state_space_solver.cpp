// The exact solver for one input and a Matern kernel, in O(n): a Kalman filter whose gains serve
// every column of Y, and the Bryson-Frazier smoother, which inverts no matrix.
//
// Both keep their state only once in each stretch of 32 points. A prediction replays its stretch.
#include <numeric>
#include <optional>

#include "analogon/gp/kalman.hpp"
#include "analogon/gp/order.hpp"
#include "analogon/gp/solver.hpp"

namespace analogon::gp {
namespace {

using namespace kalman;

constexpr Index kStretch = 32;
constexpr Index kPollEvery = Index{1} << 16;

template <std::size_t D>
class StateSpaceSolver final : public Solver {
  using State = Vector<double, D>;
  using Map = Square<double, D>;

  // A list of beliefs, each a matrix and a vector for every column of Y. Looking back from a point
  // they are the variance learnt and the means; looking ahead, the information and its scores.
  struct Beliefs {
    Index columns;
    std::vector<Map> matrices{};
    std::vector<State> vectors{};

    void resize(Index count) {
      matrices.resize(count);
      vectors.resize(count * columns);
    }
    State* vectors_at(Index i) { return &vectors[i * columns]; }
    void copy(Index to, const Beliefs& source, Index from) {
      matrices[to] = source.matrices[from];
      std::copy_n(&source.vectors[from * columns], columns, vectors_at(to));
    }
  };

  // Entry i of `past` knows the points before the stretch's i-th, and sits at the last of them.
  // Entry i of `future` knows the others, and sits at the first of them.
  struct Stretch {
    explicit Stretch(Index columns)
        : past{columns}, future{columns}, targets(columns), innovations(kStretch * columns) {
      past.resize(kStretch + 1);
      future.resize(kStretch + 1);
    }
    Index number = -1;
    Beliefs past, future;
    std::array<Step<double, D>, kStretch> steps{};
    std::vector<double> targets, innovations;
  };

  // The smoother at one place, for a process of unit variance.
  struct Smoothed {
    State prior;   // the state's covariance with f there, given the points up to it
    State reader;  // turns such a covariance into that with f there, given all points
  };

 public:
  StateSpaceSolver(const Sample& sample, const Kernel& kernel, double noise)
      : Solver(sample, kernel, noise),
        input_(kernel.factors[0].inputs[0]),
        variance_(kernel.factors[0].variance),
        rate_(std::sqrt(2.0 * D - 1) / kernel.factors[0].lengths[0]),
        last_{gram_.rows},
        pasts_{gram_.rows},
        futures_{gram_.rows} {}

  bool learn(Job& job) override {
    const Index known = size_;
    size_ = sample_.size();
    const Table x = sample_.x();
    bool in_order = !sorted_ || x.row(known)[input_] >= place(known - 1);
    for (Index i = sorted_ ? known + 1 : std::max<Index>(known, 1); in_order && i < size_; ++i) {
      in_order = x.row(i - 1)[input_] <= x.row(i)[input_];
    }
    if (!in_order) {
      sorted_ = sample_.subset(rising_order(x, input_));
    } else if (sorted_) {
      const auto tail = [&](Values values) { return values.subspan(values.empty() ? 0 : known); };
      sorted_->append({row_range(x, known, size_ - known), tail(sample_.y()),
                       row_range(sample_.basis(), known, size_ - known), tail(sample_.noise())});
    }
    return filter(in_order ? known : 0, job);
  }

  BasePrediction predict(Table x, bool variances, Job& job) override {
    BasePrediction result{Matrix(x.rows, gram_.rows), std::vector<double>(variances ? x.rows : 0)};
    if (x.rows == 0) return result;
    const std::vector<Index> order = rising_order(x, input_);
    smooth_back_to(x.row(order[0])[input_], job);
    constexpr Index kTaskRows = 4096;
    job.for_each(pieces(x.rows, kTaskRows), 1e3 * x.rows, [&](Index task) {
      Stretch stretch(gram_.rows);
      Index before = 0;
      for (Index k = task * kTaskRows; k < std::min(x.rows, (task + 1) * kTaskRows); ++k) {
        const Index row = order[k];
        const double at = x.row(row)[input_];
        before = points_up_to(at, before);
        const Smoothed here = smooth(at, before, stretch, result.means.row_range(row, 1));
        if (!variances) continue;
        result.variances[row] = variance_ * std::max(dot(here.reader, here.prior), 0.0);
      }
    });
    return result;
  }

  // Carries each place's covariance with the state to the right, through every point on the way.
  Matrix covariance(Table x, Job& job) override {
    Matrix result(x.rows, x.rows);
    if (x.rows == 0) return result;
    const std::vector<Index> order = rising_order(x, input_);
    double at = x.row(order[0])[input_];
    smooth_back_to(at, job);
    Stretch stretch(gram_.rows);
    const Matrix means(1, gram_.rows);
    std::vector<State> carried;
    Index point = points_up_to(at, 0);
    for (const Index row : order) {
      job.poll();
      const double target = x.row(row)[input_];
      Map passage = transition<D>(0.0);  // by columns
      const auto move_to = [&](double to) {
        const Map move = transition<D>(elapsed(at, to));
        for (State& column : passage) column = times(move, column);
        at = to;
      };
      for (; point < size_ && place(point) <= target; ++point) {
        move_to(place(point));
        replay(point / kStretch, stretch);
        const State& gain = stretch.steps[point % kStretch].gain;
        for (State& column : passage) {
          const double seen = column[0];
          for (std::size_t i = 0; i < D; ++i) column[i] -= gain[i] * seen;
        }
      }
      move_to(target);
      passage = transposed(passage);
      for (State& earlier : carried) earlier = times(passage, earlier);
      const Smoothed here = smooth(target, point, stretch, means);
      carried.push_back(here.prior);
      for (std::size_t k = 0; k < carried.size(); ++k) {
        result(row, order[k]) = result(order[k], row) = variance_ * dot(here.reader, carried[k]);
      }
    }
    return result;
  }

  // The filter again, on the columns of Y mix, with derivatives in log variance, log length and
  // noise. What is asked for is the derivative of -(log det K + trace(mix' Y' K^-1 Y mix)) / 2.
  std::vector<double> gradient(Block mix, Job& job) override {
    const Sample& rows = sorted();
    Square<Dual, D> learnt{};
    std::vector<Vector<Dual, D>> means(mix.columns);
    std::vector<double> targets(mix.rows);
    Dual log_determinant{0, {static_cast<double>(size_), 0, 0}};
    Dual misfit;
    Step<Dual, D> step;
    for (Index i = 0; i < size_; ++i) {
      if (i % kPollEvery == 0) job.poll();
      const double t = elapsed_before(i), noise = relative_noise(i);
      step.take({t, {0, -t, 0}}, {noise, {-noise, 0, rows.noise_factor(i) / variance_}}, learnt);
      rows.write_targets(i, targets.data());
      Dual squares;
      for (Index c = 0; c < mix.columns; ++c) {
        const double mixed = std::inner_product(targets.begin(), targets.end(), mix.column(c), 0.0);
        const Dual innovation = step.follow(mixed, means[c]);
        squares = squares + innovation * innovation;
      }
      misfit = misfit + squares * step.precision;
      log_determinant = log_determinant + chain(0, step.precision.value, step.variance);
    }
    const Dual scale{1 / variance_, {-1 / variance_, 0, 0}};
    const Dual total = -0.5 * (log_determinant + misfit * scale);
    return {total.slopes.begin(), total.slopes.end()};
  }

 private:
  const Sample& sorted() const { return sorted_ ? *sorted_ : sample_; }
  double place(Index i) const { return sorted().x().row(i)[input_]; }
  double relative_noise(Index i) const { return sorted().noise_at(i, noise_) / variance_; }
  // After t = 100 nothing is remembered, and longer steps would only turn numbers subnormal.
  double elapsed(double from, double to) const { return std::min((to - from) * rate_, 100.0); }
  double elapsed_before(Index i) const { return i == 0 ? 0 : elapsed(place(i - 1), place(i)); }

  // How many points lie at or before a place, given that `least` do.
  Index points_up_to(double at, Index least) const {
    Index reach = 1;
    for (; least + reach <= size_ && place(least + reach - 1) <= at; reach *= 2) least += reach;
    for (reach /= 2; reach > 0; reach /= 2) {
      if (least + reach <= size_ && place(least + reach - 1) <= at) least += reach;
    }
    return least;
  }

  // Y' K^-1 Y = sum e' e / f and log det K = sum log f, for innovations e of variance f.
  bool filter(Index first, Job& job) {
    const Index columns = gram_.rows;
    if (first == 0) {
      last_.resize(0);
      last_.resize(1);
      gram_.fill(0);
      log_determinant_ = 0;
    }
    pasts_.resize(pieces(size_, kStretch));
    smoothed_from_ = pieces(size_, kStretch);

    const Sample& rows = sorted();
    const Matrix sums(columns, columns, 0.0);
    std::vector<double> innovations(columns);
    Map learnt = last_.matrices[0];
    double determinant = 1;  // a logarithm for each point would take a third of the time
    for (Index i = first; i < size_; ++i) {
      if (i % kStretch == 0) {
        if (i % kPollEvery == 0) job.poll(static_cast<double>(i) / size_);
        last_.matrices[0] = learnt;
        pasts_.copy(i / kStretch, last_, 0);
      }
      const double noise = relative_noise(i);
      Step<double, D> step;
      step.take(elapsed_before(i), noise, learnt);
      if (!(step.variance > kLeastPivot * (1 + noise))) return false;
      rows.write_targets(i, innovations.data());
      for (Index c = 0; c < columns; ++c) {
        innovations[c] = step.follow(innovations[c], last_.vectors[c]);
        const double weighted = innovations[c] * step.precision;
        for (Index other = 0; other <= c; ++other) sums(other, c) += weighted * innovations[other];
      }
      determinant *= step.variance;
      if (determinant < 1e-100 || determinant > 1e100) {
        log_determinant_ += std::log(std::exchange(determinant, 1));
      }
    }
    last_.matrices[0] = learnt;
    log_determinant_ += std::log(determinant) + (size_ - first) * std::log(variance_);
    for (Index c = 0; c < columns; ++c) {
      for (Index other = 0; other <= c; ++other) {
        gram_(c, other) = gram_(other, c) += sums(other, c) / variance_;
      }
    }
    return true;
  }

  // Runs the filter over a stretch and the smoother back. The next stretch must be smoothed.
  void replay(Index number, Stretch& stretch) const {
    if (stretch.number == number) return;
    stretch.number = number;
    const Index columns = gram_.rows, first = number * kStretch;
    const Index count = std::min(kStretch, size_ - first);
    Beliefs &past = stretch.past, &future = stretch.future;
    past.copy(0, pasts_, number);
    for (Index i = 0; i < count; ++i) {
      past.copy(i + 1, past, i);
      stretch.steps[i].take(elapsed_before(first + i), relative_noise(first + i),
                            past.matrices[i + 1]);
      sorted().write_targets(first + i, stretch.targets.data());
      for (Index c = 0; c < columns; ++c) {
        stretch.innovations[i * columns + c] =
            stretch.steps[i].follow(stretch.targets[c], past.vectors_at(i + 1)[c]);
      }
    }

    Map move{};
    if (first + count < size_) {
      future.copy(count, futures_, number + 1);
      move = transition<D>(elapsed_before(first + count));
    } else {
      future.matrices[count] = {};
      std::fill_n(future.vectors_at(count), columns, State{});
    }
    for (Index i = count - 1; i >= 0; --i) {
      const Step<double, D>& step = stretch.steps[i];
      Map back = transposed(move);  // (move (I - gain e_0'))'
      const State absorbed = times(move, step.gain);
      for (std::size_t j = 0; j < D; ++j) back[0][j] -= absorbed[j];
      future.matrices[i] = sandwich(back, future.matrices[i + 1]);
      future.matrices[i][0][0] += step.precision;
      for (Index c = 0; c < columns; ++c) {
        State& score = future.vectors_at(i)[c];
        score = times(back, future.vectors_at(i + 1)[c]);
        score[0] += stretch.innovations[i * columns + c] * step.precision;
      }
      move = step.move;
    }
  }

  // Smooths only as far back as is asked, so that forecasting after each update costs O(1).
  void smooth_back_to(double at, Job& job) {
    const Index needed = points_up_to(at, 0) / kStretch + 1;
    if (smoothed_from_ <= needed) return;
    futures_.resize(pieces(size_, kStretch));
    Stretch stretch(gram_.rows);
    for (; smoothed_from_ > needed; --smoothed_from_) {
      if (smoothed_from_ % 1024 == 0) job.poll();
      replay(smoothed_from_ - 1, stretch);
      futures_.copy(smoothed_from_ - 1, stretch.future, 0);
    }
  }

  // At a place with `before` points up to it. Writes the mean of each column of Y.
  Smoothed smooth(double at, Index before, Stretch& stretch, Block means) const {
    replay(std::min(before, size_ - 1) / kStretch, stretch);
    const Index i = before - stretch.number * kStretch;
    const Map arrive = transition<D>(before == 0 ? 0 : elapsed(place(before - 1), at));
    const Map leave = transition<D>(before == size_ ? 0 : elapsed(at, place(before)));
    const State prior = covariance_with_f(sandwich(arrive, stretch.past.matrices[i]));
    const State ahead = times(leave, prior);
    for (Index c = 0; c < means.columns; ++c) {
      means(0, c) = dot(arrive[0], stretch.past.vectors_at(i)[c]) +
                    dot(ahead, stretch.future.vectors_at(i)[c]);
    }
    State reader = times(transposed(leave), times(stretch.future.matrices[i], ahead));
    for (double& value : reader) value = -value;
    reader[0] += 1;
    return {prior, reader};
  }

  Index input_;
  double variance_;
  double rate_;
  Index size_ = 0;
  std::optional<Sample> sorted_;  // a copy, if the sample is out of order
  Beliefs last_;                  // after the last point
  Beliefs pasts_, futures_;       // at the start of each stretch
  Index smoothed_from_ = 0;       // the first stretch whose entry in `futures_` holds
};

}  // namespace

std::unique_ptr<Solver> state_space_solver(const Sample& sample, const Kernel& kernel,
                                           double noise) {
  const Shape shape = kernel.factors[0].shape;
  if (shape == Shape::matern12) return std::make_unique<StateSpaceSolver<1>>(sample, kernel, noise);
  if (shape == Shape::matern32) return std::make_unique<StateSpaceSolver<2>>(sample, kernel, noise);
  return std::make_unique<StateSpaceSolver<3>>(sample, kernel, noise);
}

}  // namespace analogon::gp
