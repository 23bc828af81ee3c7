/// @file
/// Writes output files, and reads them as if anything might be in them.
#include "harness/recorded_outputs.hpp"

#include <fstream>
#include <map>
#include <optional>

#include "harness/compare.hpp"
#include "report/journal.hpp"
#include "report/resources.hpp"

namespace warpschool::harness {
namespace {

/// What stands before each case's outputs in an output file.
struct Heading {
  uint64_t index;    ///< Of the case.
  uint64_t bytes;    ///< Of all its outputs, which follow.
  WarpsimWork work;  ///< What kernels did for it.
};

void write_entry(const std::string& output_file, Heading heading, const Problem& problem,
                 const Verdict& verdict) {
  std::string outputs;
  for (size_t i = 0; i < problem.arrays.size(); ++i) {
    const std::span bytes = verdict.contents[i].values.bytes();
    if (problem.arrays[i].is_output)
      outputs.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  }
  heading.bytes = outputs.size();
  std::ofstream file(output_file, std::ios::binary | std::ios::app);
  file.write(reinterpret_cast<char*>(&heading), sizeof heading) << outputs;
  file.close();
  if (!file) report::die_of_failed_write("the outputs");
}

/// An output file that is being compared.
class OutputFile {
 public:
  OutputFile(const std::string& path, size_t case_count) : file_(path, std::ios::binary) {
    if (!file_) give_up("The outputs cannot be read from " + path);
    Heading heading{};
    while (file_.read(reinterpret_cast<char*>(&heading), sizeof heading) && heading.index < case_count &&
           entries_.try_emplace(heading.index, heading, file_.tellg()).second) {
      file_.seekg(static_cast<std::streamoff>(heading.bytes), std::ios::cur);
    }
  }

  /// What kernels did for the case, if its outputs are there and right.
  std::optional<WarpsimWork> judge(size_t index, const Problem& problem) {
    const auto entry = entries_.find(index);
    if (entry == entries_.end()) return std::nullopt;
    file_.clear();
    file_.seekg(entry->second.second);

    std::vector<Contents> contents;
    for (const Array& array : problem.arrays) {
      std::vector<std::byte> bytes(array.values.bytes().begin(), array.values.bytes().end());
      if (array.is_output && !file_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)))
        return std::nullopt;
      contents.push_back({array.values.with_bytes(std::move(bytes))});
    }
    return compare(problem, contents, "") ? std::nullopt : std::optional(entry->second.first.work);
  }

 private:
  std::ifstream file_;
  std::map<uint64_t, std::pair<Heading, std::streampos>> entries_;
};

}  // namespace

bool record_outputs(const Lesson& lesson, const std::vector<ScheduledCase>& cases, void* solve, size_t first,
                    const std::string& output_file) {
  for (size_t index = first; index < cases.size(); ++index) {
    report::record_result(std::to_string(index));
    const WarpsimWork before = warpsim_work();
    const auto [problem, verdict] = run_case(lesson, cases[index], solve);
    if (!verdict.passed) return false;
    const WarpsimWork after = warpsim_work();
    const WarpsimWork work{after.bytes_loaded - before.bytes_loaded, after.bytes_stored - before.bytes_stored,
                           after.shuffles - before.shuffles};
    write_entry(output_file, {index, 0, work}, problem, verdict);
  }
  return true;
}

void compare_outputs(const Lesson& lesson, const std::vector<ScheduledCase>& cases,
                     const std::string& debug_outputs, const std::string& optimised_outputs) {
  OutputFile debug(debug_outputs, cases.size());
  OutputFile optimised(optimised_outputs, cases.size());
  WarpsimWork total{};
  Elements elements;
  for (const ScheduledCase& scheduled : cases) {
    const Problem problem = scheduled.problem_for(scheduled.calls.size() - 1);
    const bool is_small = scheduled.test.is_within(Sizes::small);
    const std::optional<WarpsimWork> work = optimised.judge(scheduled.index, problem);
    const bool passed = work && (!is_small || debug.judge(scheduled.index, problem));
    report::record_case_begin(name_of(problem, scheduled.test.data));
    report::record_case_end(passed);
    if (!passed) continue;
    total.bytes_loaded += work->bytes_loaded;
    total.bytes_stored += work->bytes_stored;
    total.shuffles += work->shuffles;
    elements.add(problem, scheduled.calls.size());
  }
  if (elements.of_outputs > 0) check_technique(lesson, total, elements);
}

}  // namespace warpschool::harness
