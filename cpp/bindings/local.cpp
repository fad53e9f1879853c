// analogon._core.local: the neighbours, kernel and partition estimators.
#include <algorithm>
#include <array>
#include <string>

#include "analogon/local/copies.hpp"
#include "analogon/local/estimator.hpp"
#include "analogon/local/spread.hpp"
#include "analogon/local/tuning.hpp"
#include "analogon/support/errors.hpp"
#include "bindings/common.hpp"

namespace analogon::bindings {
namespace {

using local::Estimator;

// `transforms` has the origin and the knee of each column.
Array asinh_transformed(const Array& features, const Array& transforms) {
  const Table rows = table_of(features), given = table_of(transforms);
  require(given.rows == rows.columns && given.columns == 2, "give each column an origin and knee");
  Array out({rows.rows, rows.columns});
  double* cell = out.mutable_data();
  for (Index i = 0; i < rows.rows; ++i) {
    for (Index j = 0; j < rows.columns; ++j) {
      *cell++ = local::AsinhTransform{given.row(j)[0], given.row(j)[1]}(rows.row(i)[j]);
    }
  }
  return out;
}

using NamedMethod = std::pair<std::string_view, local::Method>;
constexpr std::array<NamedMethod, 5> kMethods{{{"neighbors", local::Method::neighbors},
                                               {"box", local::Method::box},
                                               {"epanechnikov", local::Method::epanechnikov},
                                               {"gaussian", local::Method::gaussian},
                                               {"partition", local::Method::partition}}};

Estimator create(const std::string& method, bool labelled, double size, Index columns,
                 const Array& centre, const Array& scale) {
  const auto found = std::ranges::find(kMethods, method, &NamedMethod::first);
  require(found != kMethods.end(), "unknown method '", method, "'");
  const Values scales = values_of(scale);
  local::Settings settings{found->second, labelled, size, {}, {scales.begin(), scales.end()}};
  require(centre.size() == 3 * scale.size(),
          "the scaling needs a centre, origin and knee for each scale");
  for (const double* at = centre.data(); at < centre.data() + centre.size(); at += 3) {
    settings.centre.push_back(at[0]);
    settings.transforms.push_back({at[1], at[2]});
  }
  return {std::move(settings), columns};
}

// A row for each column: its centre, and the origin and knee of its transform.
Array centres(const Estimator& model) {
  const local::Settings& settings = model.settings();
  Array result({std::ssize(settings.centre), Index{3}});
  auto out = result.mutable_unchecked<2>();
  for (Index j = 0; j < out.shape(0); ++j) {
    out(j, 0) = settings.centre[j];
    out(j, 1) = settings.transforms[j].origin;
    out(j, 2) = settings.transforms[j].knee;
  }
  return result;
}

template <class Work>
auto without_gil(int threads, const py::object& progress, const Work& work) {
  Job job(std::max(threads, 1), watcher_for(progress));
  const WithoutGil released;
  return work(job);
}

template <auto learn>
Estimator learnt(const Estimator& model, const Array& features, const Array& targets, int threads,
                 const py::object& progress) {
  const Table x = table_of(features);
  const Values y = values_of(targets);
  return without_gil(threads, progress, [&](Job& job) { return (model.*learn)(x, y, job); });
}

Array means(const Estimator& model, const Array& queries, int threads, const py::object& progress) {
  const Table x = table_of(queries);
  Array result(x.rows);
  double* out = result.mutable_data();
  without_gil(threads, progress, [&](Job& job) { model.means(x, out, job); });
  return result;
}

Array shares(const Estimator& model, const Array& queries, const ArrayOf<Index>& classes,
             int threads, const py::object& progress) {
  const Table x = table_of(queries);
  const std::span numbers(classes.data(), classes.size());
  Array result({x.rows, static_cast<Index>(classes.size())});
  double* out = result.mutable_data();
  without_gil(threads, progress, [&](Job& job) { model.shares(x, numbers, out, job); });
  return result;
}

ArrayOf<Index> winners(const Estimator& model, const Array& queries, const ArrayOf<Index>& classes,
                       int threads, const py::object& progress) {
  const Table x = table_of(queries);
  const std::span numbers(classes.data(), classes.size());
  ArrayOf<Index> result(x.rows);
  Index* out = result.mutable_data();
  without_gil(threads, progress, [&](Job& job) { model.winners(x, numbers, out, job); });
  return result;
}

py::list parts(const Estimator& model) {
  py::list all;
  for (const Estimator::Rows* rows : model.parts()) {
    const Array features({std::ssize(rows->targets), model.columns()}, rows->features.data());
    all.append(py::make_tuple(features, to_array(rows->targets)));
  }
  return all;
}

Array spreads(const Array& features) {
  const Table x = table_of(features);
  require(x.rows > 0, "X has no rows");
  const auto found = without_gil(1, py::none(), [&](Job& job) { return local::spreads(x, job); });
  Array result({Index{4}, x.columns});
  auto out = result.mutable_unchecked<2>();
  for (Index j = 0; j < x.columns; ++j) {
    out(0, j) = found[j].centre;
    out(1, j) = found[j].scale;
    out(2, j) = found[j].low;
    out(3, j) = found[j].high;
  }
  return result;
}

ArrayOf<Index> originals(const Array& features, const Array& targets) {
  const Table x = table_of(features);
  const Values y = values_of(targets);
  require(x.rows == std::ssize(y) && x.rows <= local::kMostRows, "give one target for each row");
  const auto found =
      without_gil(1, py::none(), [&](Job& job) { return local::originals(x, y, job); });
  return ArrayOf<Index>(std::ssize(found.rows), found.rows.data());
}

}  // namespace

void bind_local(py::module_ module) {
  module.attr("MOST_ROWS") = local::kMostRows;
  module.attr("MOST_COLUMNS") = local::kMostColumns;
  module.attr("LARGEST") = local::kLargest;
  module.attr("TUNING_STEPS") = local::kTuningSteps;
  module.def("spreads", spreads);
  module.def("originals", originals);
  module.def("asinh_transformed", asinh_transformed);
  module.def("first_unusable", [](const Array& values) {
    return local::first_unusable({values.data(), values.data() + values.size()});
  });

  using Model = const Estimator&;
  py::class_<Estimator>(module, "Estimator")
      .def(py::init(&create))
      .def_property_readonly("method",
                             [](Model model) {
                               return std::ranges::find(kMethods, model.settings().method,
                                                        &NamedMethod::second)
                                   ->first;
                             })
      .def_property_readonly("labelled", [](Model model) { return model.settings().labelled; })
      .def_property_readonly("size", [](Model model) { return model.settings().size; })
      .def_property_readonly("centre", centres)
      .def_property_readonly("scale", [](Model model) { return to_array(model.settings().scale); })
      .def_property_readonly("rows", &Estimator::rows)
      .def("parts", parts)
      .def("extended", learnt<&Estimator::extended>)
      .def("tuned", learnt<&Estimator::tuned>)
      .def("means", means)
      .def("shares", shares)
      .def("winners", winners);
}

}  // namespace analogon::bindings
