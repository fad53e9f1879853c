// Times the dense algebra of cpp/analogon/simd beside the same in Eigen, which a wheel can compile
// only for the baseline processor. Prints a job and the two times in seconds on each line.
#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <chrono>
#include <iostream>

#include "analogon/simd/classify_loops.hpp"
#include "analogon/simd/covariance_loops.hpp"
#include "analogon/simd/fit_loops.hpp"
#include "analogon/simd/network_loops.hpp"
#include "analogon/simd/vector_loops.hpp"

namespace {

using namespace analogon;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// The least mean of several rounds.
template <class Work>
double seconds(int calls, const Work& work) {
  double least = kInfinity;
  for (int round = 0; round < 20; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; ++call) {
      work();
      asm volatile("" ::: "memory");  // so that no call is merged with the next
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    least = std::min(least, taken.count() / calls);
  }
  return least;
}

template <class Ours, class Theirs>
void report(const char* job, int calls, const Ours& ours, const Theirs& theirs) {
  std::cout << job << '\t' << seconds(calls, ours) << '\t' << seconds(calls, theirs) << '\n';
}

MatrixXd positive_definite(Index size) {
  const MatrixXd root = MatrixXd::Random(size, size);
  return root * root.transpose() + MatrixXd::Identity(size, size);
}

void vectors() {
  const auto& loops = simd::loops<simd::VectorLoops>();
  const VectorXd x = VectorXd::Random(512);
  VectorXd y = x;
  volatile double sum = 0;
  report(
      "Dot product of 512", 10'000, [&] { sum = loops.dot(x.data(), y.data(), 512); },
      [&] { sum = x.dot(y); });
  report(
      "A multiple of 512 added", 10'000, [&] { loops.add_scaled(y.data(), 1e-9, x.data(), 512); },
      [&] { y += 1e-9 * x; });
}

void least_squares() {
  const auto& loops = simd::loops<simd::FitLoops>();
  const MatrixXd rows = MatrixXd::Random(32, 16), system = positive_definite(32);
  const VectorXd weights = VectorXd::Ones(16);
  MatrixXd matrix = system;
  VectorXd inverses(32);
  report(
      "16 rows added to normal equations of 32", 2000,
      [&] {
        loops.add_outer_products(matrix.data(), 32, 32, 0.9, rows.data(), weights.data(), 16);
      },
      [&] {
        matrix *= 0.9;
        matrix.triangularView<Eigen::Lower>() += rows * weights.asDiagonal() * rows.transpose();
      });
  Eigen::LLT<MatrixXd> factor(32);
  report(
      "Their factorisation", 2000,
      [&] { loops.eliminate((matrix = system).data(), 32, 32, inverses.data()); },
      [&] { factor.compute(system); });
}

void kalman_step() {
  MatrixXd covariance = positive_definite(40);
  const VectorXd x = VectorXd::Random(40), u = 1e-6 * x;
  VectorXd direction(40);
  report(
      "A covariance of 40 updated and applied", 5000,
      [&] {
        simd::loops<simd::ClassifyLoops>().downdate_and_project(
            covariance.data(), {40, 40, 40}, u.data(), x.data(), direction.data());
      },
      [&] {
        covariance.noalias() -= u * u.transpose();
        direction.noalias() = covariance * x;
      });
}

void triangular_solve() {
  const MatrixXd factor = positive_definite(240).llt().matrixL(), rows = MatrixXd::Random(240, 240);
  MatrixXd tile = rows;
  report(
      "Triangular solve of a tile of 240", 20,
      [&] {
        simd::loops<simd::CovarianceLoops>().whiten({factor.data(), 1, 240}, (tile = rows).data(),
                                                    240, 240, 240);
      },
      [&] {
        factor.transpose().triangularView<Eigen::Upper>().solveInPlace<Eigen::OnTheRight>(tile =
                                                                                              rows);
      });
}

void network_layer() {
  const Eigen::MatrixXf layer = Eigen::MatrixXf::Random(128, 129);
  const Eigen::MatrixXf x = Eigen::MatrixXf::Random(128, 32);
  Eigen::MatrixXf y = x;
  report(
      "A layer of 128 on 32 cases", 500,
      [&] {
        simd::loops<simd::NetworkLoops>().affine({128, 128}, layer.data(), x.data(), 32, y.data());
      },
      [&] {
        y.noalias() = layer.leftCols(128) * x;
        y.colwise() += layer.col(128);
      });
}

}  // namespace

int main() {
  vectors();
  least_squares();
  kalman_step();
  triangular_solve();
  network_layer();
}
