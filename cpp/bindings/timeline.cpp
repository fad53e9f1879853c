// The timeline that every sequential model owns.
#include "analogon/time/timeline.hpp"

#include "analogon/support/errors.hpp"
#include "bindings/common.hpp"

namespace analogon::bindings {
namespace {

using Integers = ArrayOf<Index>;

std::span<const Index> span_of(const Integers& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

// The instants, local readings and rows of the latest times kept, up to `count` of them.
py::tuple latest(const Timeline& timeline, Index count) {
  std::vector<Index> instants, local_times, rows;
  for (Index i = timeline.size() - std::clamp<Index>(count, 0, timeline.size());
       i < timeline.size(); ++i) {
    instants.push_back(timeline.timestamp(i).instant);
    local_times.push_back(timeline.timestamp(i).local_time);
    rows.push_back(timeline.row(i));
  }
  return py::make_tuple(to_array(instants), to_array(local_times), to_array(rows));
}

}  // namespace

void bind_timeline(py::module_ module) {
  module.attr("TOO_OLD") = Timeline::kTooOld;
  module.attr("BETWEEN") = Timeline::kBetween;
  module.attr("TOO_FAR") = Timeline::kTooFar;
  module.def("with_undated", [](const Integers& rows) {
    Integers placed = to_array(span_of(rows));
    place_undated({placed.mutable_data(), static_cast<std::size_t>(placed.size())});
    return placed;
  });

  py::class_<Timeline>(module, "Timeline")
      .def(py::init<bool>())
      .def("expect", &Timeline::expect)
      .def("plan",
           [](Timeline& self, const Integers& instants, const Integers& local_times, Index first,
              Index end) {
             require(instants.size() == local_times.size(),
                     "instants and local times differ in length");
             Integers rows(instants.size());
             self.plan(span_of(instants), span_of(local_times), {first, end},
                       {rows.mutable_data(), static_cast<std::size_t>(rows.size())});
             return rows;
           })
      .def("plan_one",
           [](Timeline& self, Index instant, Index local_time, Index first, Index end) {
             Index row = 0;
             self.plan({&instant, 1}, {&local_time, 1}, {first, end}, {&row, 1});
             return row;
           })
      .def("close",
           [](Timeline& self, Index first, Index end) {
             self.commit({first, end});
             self.abandon_plan();
             return self.end();
           })
      .def("latest", &latest)
      .def("row_between", [](const Timeline& self, Index instant,
                             Index local_time) { return self.row_between({instant, local_time}); })
      .def("end", &Timeline::end)
      .def("instants_of",
           [](const Timeline& self, const Integers& rows) {
             Integers instants(rows.size());
             std::ranges::transform(span_of(rows), instants.mutable_data(),
                                    [&](Index row) { return self.instant_of(row); });
             return instants;
           })
      .def("upcoming",
           [](const Timeline& self, Index end, Index count) {
             const std::vector<Index> days = self.upcoming_days_of_month(end, count);
             if (!days.empty()) return py::make_tuple(to_array(days), true);
             return py::make_tuple(to_array(self.upcoming(end, count)),
                                   self.calendar().likely().on_local_clock());
           })
      .def("seasons", [](const Timeline& self) { return to_array(self.seasons()); });
}

}  // namespace analogon::bindings
