/// @file
/// Profiles the course's solutions, and sets an answer beside them.
#include "cli/output/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "check/occupancy.hpp"
#include "check/trial.hpp"
#include "course/stages.hpp"
#include "report/numbers.hpp"
#include "report/text.hpp"
#include "support/files.hpp"
#include "support/terminal.hpp"

namespace warpschool::cli {
namespace {

using report::grouped;
using report::Profile;

ProfiledFile profile_solution(const Lesson& lesson, const std::string& name, const fs::path& file) {
  const ScratchFolder folder;
  const Build build = build_library({lesson, file, Origin::other}, {}, folder.path(), {});
  Trial trial = run_trial(lesson, build, {Backend::sim, "profile"});
  if (!trial.profile)
    throw Error(fmt::format("The course's own {} does not pass. Has it been edited?", shown(file)));
  add_occupancy_for_marks(*trial.profile, {lesson, file, Origin::other});
  return {name, file, *trial.profile};
}

/// A profile's cell in each row of the table, with the row's label.
std::vector<std::pair<const char*, std::string>> column_of(const Profile& profile) {
  const report::Counters total = profile.total();
  const report::Launch busiest = profile.busiest();
  const auto used = [](const report::GlobalTraffic& traffic) {
    return report::percent(report::share(traffic.bytes, traffic.bytes_moved(), 1));
  };
  return {{"launches", grouped(profile.launches.size())},
          {"threads in the main launch", grouped(busiest.threads())},
          {"global load requests", grouped(total.global_loads.requests)},
          {"global load sectors", grouped(total.global_loads.sectors)},
          {"  their bytes used", used(total.global_loads)},
          {"global store requests", grouped(total.global_stores.requests)},
          {"global store sectors", grouped(total.global_stores.sectors)},
          {"  their bytes used", used(total.global_stores)},
          {"shared wavefronts", grouped(total.shared().wavefronts)},
          {"bank conflicts", grouped(total.shared().conflicts)},
          {"cp.async instructions", grouped(total.async_copies)},
          {"TMA bytes", grouped(total.bulk_load_bytes + total.bulk_store_bytes)},
          {"tensor core operations", grouped(total.tensor.ops())},
          {"local memory requests", grouped(total.local_requests)},
          {"global atomics", grouped(total.global_atomics)},
          {"shared atomics", grouped(total.shared_atomics)},
          {"shuffles", grouped(total.shuffles)},
          {"barriers", grouped(total.barriers)},
          {"exact divisions", grouped(total.divisions)},
          {"PTX instructions, by warp", grouped(total.warp_instructions)},
          {"active lanes, of 32", fmt::format("{:.1f}", total.active_lanes())}};
}

}  // namespace

Comparison compare_with_solutions(const Submission& submission, const Profile& profile) {
  const Lesson& lesson = submission.lesson;
  const Activity activity("Counting the course's solutions");
  std::vector<std::future<ProfiledFile>> solutions;
  const auto add = [&](const std::string& name, const fs::path& file) {
    if (fs::exists(file) && !fs::equivalent(file, submission.file))
      solutions.push_back(std::async(profile_solution, lesson, name, file));
  };
  add("reference", lesson.solution());
  const std::vector<fs::path> ladder = lesson.ladder();
  if (!ladder.empty()) add(ladder.back().stem(), ladder.back());

  const char* name = submission.origin == Origin::student    ? "yours"
                     : submission.origin == Origin::solution ? "reference"
                                                             : "this file";
  Comparison comparison{{name, submission.file, profile}};
  for (std::future<ProfiledFile>& solution : solutions) comparison.push_back(solution.get());
  return comparison;
}

std::string table_of(const Comparison& comparison) {
  constexpr size_t label_width = 26;
  const auto labels = column_of(comparison.front().profile);
  std::string heading(label_width, ' ');
  std::vector<std::string> rows;
  rows.reserve(labels.size());
  for (const auto& [label, cell] : labels) rows.push_back(fmt::format("{:<{}}", label, label_width));

  std::vector<bool> is_needed(rows.size());  // A row of zeros says nothing.
  for (const ProfiledFile& entrant : comparison) {
    const size_t width = std::max<size_t>(entrant.name.size(), 11) + 2;
    heading += fmt::format("{:>{}}", entrant.name, width);
    const auto column = column_of(entrant.profile);
    for (size_t row = 0; row < rows.size(); ++row) {
      rows[row] += fmt::format("{:>{}}", column[row].second, width);
      if (column[row].second != "0") is_needed[row] = true;
    }
  }
  std::string text = styled(heading, Style::heading) + '\n';
  for (size_t row = 0; row < rows.size(); ++row) text += is_needed[row] ? rows[row] + '\n' : "";
  return text;
}

std::optional<report::Standing> next_miss(const Lesson& lesson, const Profile& profile) {
  for (const report::Standing& standing : standings_of(lesson, profile)) {
    if (!standing.earned) return standing;
  }
  return std::nullopt;
}

std::string advice_on(const Submission& submission, const Profile& profile) {
  const std::optional<report::Standing> miss = next_miss(submission.lesson, profile);
  if (!miss) return "These counts show nothing more to gain: only a timer on a GPU could.";

  std::string place;
  if (miss->where.line != 0) {
    const fs::path file = miss->where.file;
    std::error_code missing;
    place = fmt::format("; start at line {}", miss->where.line);
    if (!fs::equivalent(file, submission.file, missing)) place += " of " + file.filename().string();
  }
  return fmt::format("{} (now {}{}).", miss->mark->remedy, miss->measured, place);
}

}  // namespace warpschool::cli
