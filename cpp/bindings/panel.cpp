// The Panel.
#include "analogon/forecast/panel/panel.hpp"

#include <pybind11/stl.h>

#include <unordered_map>

#include "analogon/forecast/panel/naive.hpp"
#include "analogon/forecast/panel/totals.hpp"
#include "analogon/support/errors.hpp"
#include "bindings/forecast.hpp"

namespace analogon::bindings {
namespace {

using panel::Panel;
using Whole = ArrayOf<Index>;

std::span<const Index> numbers_of(const Whole& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

panel::Times times_of(const Whole& instants, const Whole& local_times) {
  require(instants.size() == local_times.size(), "instants and local_times differ in length");
  return {{instants.data(), instants.data() + instants.size()},
          {local_times.data(), local_times.data() + local_times.size()}};
}

const panel::Member& member_of(const Panel& self, Index series) {
  require(self.member(series) != nullptr, "the series has no rows");
  return *self.member(series);
}

template <class Work>
auto as_job(int threads, const py::object& progress, const Work& work) {
  const WithoutGil released;
  Job job(std::max(threads, 1), watcher_for(progress));
  return work(job);
}

py::tuple taking(const Panel& self, const Whole& series, const Whole& instants,
                 const Whole& local_times, const Array& values, const Whole& traits,
                 const Whole& ended, const Whole& withheld, const std::pair<Whole, Whole>& periods,
                 const std::pair<Index, std::vector<double>>& holidays, const ClockPairs& changes,
                 bool revise, int threads) {
  require(traits.ndim() == 2, "traits needs a row for each series");
  const panel::Delivery delivery{numbers_of(series),
                                 numbers_of(instants),
                                 numbers_of(local_times),
                                 table_of(values),
                                 {traits.data(), traits.shape(0), traits.shape(1)},
                                 numbers_of(ended),
                                 numbers_of(withheld),
                                 times_of(periods.first, periods.second),
                                 {holidays.first, holidays.second},
                                 changes_of(changes),
                                 revise};
  std::vector<panel::Fault> faults;
  Panel next =
      as_job(threads, py::none(), [&](Job& job) { return self.with(delivery, faults, job); });
  return py::make_tuple(std::move(next), faults);
}

// The coming rows of some series: inputs by series, step and column, and local times.
class Future {
 public:
  Future(const Panel& self, const Whole& series, const Array& inputs, const Whole& local_times)
      : series_(numbers_of(series)), inputs_(inputs), local_times_(numbers_of(local_times)) {
    require(inputs.ndim() == 3 && inputs.shape(0) == series.size() &&
                local_times.size() == inputs.shape(0) * inputs.shape(1),
            "the coming rows do not fit their series");
    for (const Index i : series_) member_of(self, i);
  }

  Index size() const { return std::ssize(series_); }
  Index steps() const { return inputs_.shape(1); }
  Index series(Index i) const { return series_[i]; }
  Table inputs(Index i) const {
    return {inputs_.data() + i * steps() * inputs_.shape(2), steps(), inputs_.shape(2)};
  }
  std::span<const Index> local_times(Index i) const {
    return local_times_.subspan(i * steps(), steps());
  }

 private:
  std::span<const Index> series_;
  const Array& inputs_;
  std::span<const Index> local_times_;
};

// By series and step: the mean and the quantiles, or the `whole` distribution.
Array forecast_each(const Panel& self, const Whole& series, const Array& inputs,
                    const Whole& local_times, bool whole, int threads, const py::object& progress) {
  const Future future(self, series, inputs, local_times);
  const Values levels = self.settings().quantiles;
  Array values({future.size(), future.steps(),
                whole ? kDistributionSize : 1 + static_cast<Index>(levels.size())});
  const TableView<double> out{values.mutable_data(), future.size() * future.steps(),
                              values.shape(2)};
  as_job(threads, progress, [&](Job& job) {
    job.split(future.size(), 1, [&](Index i, Index /*end*/, int /*worker*/) {
      std::vector<prior::Distribution> steps(future.steps());
      self.forecast(future.series(i), future.inputs(i), future.local_times(i), steps);
      for (Index h = 0; h < future.steps(); ++h) {
        const std::span<double> row = out.row(i * future.steps() + h);
        if (whole) {
          write_row(steps[h], row);
        } else {
          row[0] = steps[h].mean;
          steps[h].quantiles(levels, row.subspan(1));
        }
      }
      job.advance(1);
    });
  });
  return values;
}

// By group and step: the mean and the quantiles. A group lists places in `series`.
Array totals(const Panel& self, const Whole& series, const Array& distributions,
             const std::vector<std::vector<Index>>& groups, int threads) {
  require(distributions.ndim() == 3 && distributions.shape(0) == series.size(),
          "the distributions do not fit their series");
  const Index count = static_cast<Index>(groups.size()), steps = distributions.shape(1);
  const Index width = 1 + static_cast<Index>(self.settings().quantiles.size());
  const std::vector<prior::Distribution> all = distributions_of(
      {distributions.data(), distributions.shape(0) * steps, distributions.shape(2)});
  std::vector<std::vector<panel::Summand>> summands(count);
  for (Index g = 0; g < count; ++g) {
    require(!groups[g].empty(), "a group needs series");
    for (const Index place : groups[g]) {
      member_of(self, series.at(place));
      summands[g].push_back({series.at(place), &all[place * steps]});
    }
  }
  Array values({count, steps, width});
  double* out = values.mutable_data();
  as_job(threads, py::none(), [&](Job& job) {
    for (Index g = 0; g < count; ++g)
      panel::total(self, summands[g], {out + g * steps * width, steps, width}, job);
  });
  return values;
}

py::tuple naive(const Panel& self, const Whole& series, Index steps) {
  Array values({static_cast<Index>(series.size()), steps, Index{2}}), units(series.size());
  for (Index i = 0; i < series.size(); ++i) {
    member_of(self, series.data()[i]);
    units.mutable_data()[i] =
        panel::seasonal_naive(self, series.data()[i], {values.mutable_data(i), steps, 2});
  }
  return py::make_tuple(values, units);
}

// By series: the first series with the same coming times, or -1 if it has no rows; whether it has
// ended; and its last instant.
Whole survey(const Panel& self) {
  Whole facts({self.size(), Index{3}});
  std::unordered_map<const panel::Dates*, Index> firsts;
  for (Index i = 0; i < self.size(); ++i) {
    const panel::Dates* dates = self.calendar(i);
    facts.mutable_at(i, 0) = dates != nullptr ? firsts.emplace(dates, i).first->second : -1;
    facts.mutable_at(i, 1) = self.ended(i) ? 1 : 0;
    facts.mutable_at(i, 2) = dates != nullptr ? dates->last().instant : Timeline::kNoTime;
  }
  return facts;
}

}  // namespace

void bind_panel(py::module_ module) {
  module.attr("DISTRIBUTION_SIZE") = kDistributionSize;
  module.def("periods_through", [](const Whole& instants, const Whole& local_times, bool dates) {
    const panel::Periods found = panel::periods_through(times_of(instants, local_times), dates);
    return py::make_tuple(to_array(found.times), found.on_local_clock);
  });

  py::class_<panel::Fault> fault(module, "Fault");
  fault.def_readonly("series", &panel::Fault::series)
      .def_readonly("row", &panel::Fault::row)
      .def_readonly("other", &panel::Fault::other)
      .def_readonly("before", &panel::Fault::before)
      .def_property_readonly("kind",
                             [](const panel::Fault& self) { return std::string(self.kind); });

  py::class_<Panel> model(module, "Panel");
  model.attr("ALGORITHM") = Panel::kAlgorithm;
  model.attr("LEARNING") = Panel::kLearning;
  model
      .def(py::init([](const Forecaster& like, bool dates, bool holidays, Index traits) {
        return Panel(like.settings(), dates, holidays, traits);
      }))
      .def("__len__", &Panel::size)
      .def("taking", &taking)
      .def("learn",
           [](Panel& self, int threads, const py::object& progress) {
             as_job(threads, progress, [&](Job& job) { self.learn(job); });
           })
      .def("forecast", &forecast_each)
      .def("totals", &totals)
      .def("naive", &naive)
      .def("survey", &survey)
      .def("explain",
           [](const Panel& self, const Whole& series, const Array& inputs,
              const Whole& local_times) {
             const Future future(self, series, inputs, local_times);
             require(future.size() == 1 && future.steps() > 0, "one series is explained at a time");
             return to_tuple(
                 self.explain(future.series(0), future.inputs(0), future.local_times(0)));
           })
      .def("lenders",
           [](const Panel& self, Index series) {
             return py::make_tuple(self.loan(series).lenders, self.loan(series).shares);
           })
      .def("timeline",
           [](const Panel& self, Index series) { return member_of(self, series).dates->timeline; })
      .def("calendar",
           [](const Panel& self, Index series) {
             member_of(self, series);
             return self.calendar(series)->timeline;
           })
      .def("recall", [](const Panel& self, Index series,
                        const Whole& rows) { return recall(member_of(self, series).given, rows); })
      .def("traits",
           [](const Panel& self) {
             return Whole({self.size(), self.traits().columns}, self.traits().data);
           })
      .def("periods",
           [](const Panel& self) {
             return py::make_tuple(to_array(self.periods().instants),
                                   to_array(self.periods().local_times));
           })
      .def("subset",
           [](const Panel& self, const Whole& series) { return self.subset(numbers_of(series)); })
      .def("state",
           [](Panel& self, int threads) {
             State state;
             as_job(threads, py::none(),
                    [&](Job& job) { self.serialize(Archive::writing(state), job); });
             return to_dict(std::move(state));
           })
      .def("restore", [](Panel& self, const py::dict& arrays, int threads) {
        const State state = to_state(arrays);
        as_job(threads, py::none(),
               [&](Job& job) { self.serialize(Archive::reading(state), job); });
      });
}

}  // namespace analogon::bindings
