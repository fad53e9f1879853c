#include "bindings/gp_values.hpp"

namespace analogon::gp {
namespace {

ProfileState profile_state(const VarianceProfile& one) { return {one.input, one.knots, one.logs}; }

}  // namespace

Numbers flat(const Array& array) { return {array.data(), array.data() + array.size()}; }

Array to_table(Table table) { return Array({table.rows, table.columns}, table.data); }

Array to_bounds(const std::vector<Range>& ranges) {
  const Index points = std::ssize(ranges);
  Array bounds({Index{2}, points});
  double* out = bounds.mutable_data();
  for (Index i = 0; i < points; ++i) {
    out[i] = ranges[i].lower;
    out[points + i] = ranges[i].upper;
  }
  return bounds;
}

py::tuple to_pair(Range range) { return py::make_tuple(range.lower, range.upper); }

py::list numbers_of(const Kernel& kernel) {
  py::list factors;
  for (const Factor& factor : kernel.factors) {
    factors.append(py::dict(py::arg("variance") = factor.variance,
                            py::arg("length") = factor.lengths, py::arg("period") = factor.period,
                            py::arg("origin") = factor.origin));
  }
  return factors;
}

Sides state_of(const std::vector<Range>& ranges) {
  Sides sides;
  for (const Range side : ranges) sides.emplace_back(side.lower, side.upper);
  return sides;
}

WarpState state_of(const Warp& warp) {
  WarpState state;
  for (const auto& [column, origin, unit] : warp.inputs) state.emplace_back(column, origin, unit);
  return state;
}

AdaptationState state_of(const Adaptation& adaptation) {
  const auto& [warp, errors, range] = adaptation;
  std::vector<ProfileState> noise;
  noise.reserve(errors.noise.size());
  for (const VarianceProfile& profile : errors.noise) noise.push_back(profile_state(profile));
  const auto& [sides, factor, amplitude, decay, size] = errors.deviations;
  return {state_of(warp),
          noise,
          {state_of(sides), factor, amplitude, decay, profile_state(size)},
          {range.bounds.low, range.bounds.high, range.inferred, state_of(range.where.sides)}};
}

Region region_of(const Sides& sides) {
  Region region;
  for (const auto& [lower, upper] : sides) region.sides.push_back({lower, upper});
  return region;
}

Adaptation adaptation_of(const AdaptationState& state) {
  const auto profile_of = [](const ProfileState& one) {
    return VarianceProfile{std::get<0>(one), std::get<1>(one), std::get<2>(one)};
  };
  const auto& [warp, noise, deviations, range] = state;
  const auto& [sides, factor, amplitude, decay, size] = deviations;
  const auto& [low, high, inferred, where] = range;
  Adaptation result{{},
                    {{}, {region_of(sides).sides, factor, amplitude, decay, profile_of(size)}},
                    {{low, high}, inferred, region_of(where)}};
  for (const auto& [column, origin, unit] : warp)
    result.warp.inputs.push_back({column, origin, unit});
  for (const ProfileState& one : noise) result.errors.noise.push_back(profile_of(one));
  return result;
}

}  // namespace analogon::gp
