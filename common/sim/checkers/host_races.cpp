/// @file
/// Races between host code and queued work, and a copy that races with itself.
#include "sim/checkers/checker.hpp"

namespace warpschool::sim {
namespace {

class HostRaces : public Checker {
 public:
  using Checker::Checker;

  void on_host_race(const HostRace& race) override {
    const std::string work = race.width != 0 ? fmt::format("`{}`", race.work.call) : race.work.call;
    diagnostics.add(
        {Kind::data_race,
         "data race with the host on " +
             element_of(race.memory, static_cast<int64_t>(race.offset), race.width),
         {note(race.host_line, fmt::format("the host {} it", verb_for(race.host_action))),
          note(race.work.line,
               fmt::format("{} {} it, and nothing has waited for that", work, verb_for(race.work_action)))},
         "A launch or an asynchronous copy only queues its work, and the host runs on at once. Before the "
         "host touches that memory, call cudaDeviceSynchronize(), or cudaStreamSynchronize() on the stream "
         "that the work is in. A query does not wait: it may answer cudaErrorNotReady."});
  }

  void on_stale_source(const Work& host_function, const Work& copy) override {
    diagnostics.add(
        {Kind::data_race,
         "a host function fills a buffer that has been copied already",
         {note(copy.line,
               fmt::format("{} takes the bytes of its pageable source as soon as it is called", copy.name)),
          note(host_function.line, "the function that is queued here changes them later")},
         "Only a copy from pinned memory reads its source when the stream gets to it. Allocate the buffer "
         "with cudaMallocHost."});
  }

  void on_overlapping_copy(const Actor& call) override {
    diagnostics.add(
        {Kind::api_error,
         "a copy's source and destination overlap",
         {note(call.line, fmt::format("{} writes bytes that it also has to read", call.call))},
         "The call reports success, but a GPU copies the parts in any order, so some are overwritten before "
         "they are read. CUDA has no memmove: copy to a second buffer."});
  }
};

const RegisterChecker<HostRaces> host_races;

}  // namespace
}  // namespace warpschool::sim
