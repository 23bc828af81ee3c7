/// @file
/// `bench`: times an answer beside the lesson's ladder and NVIDIA's libraries.
#include <fmt/core.h>

#include <algorithm>

#include "bench/time_lessons.hpp"
#include "bench/views.hpp"
#include "check/gpu_limits.hpp"
#include "cli/file_choice.hpp"
#include "cli/output/views.hpp"
#include "course/workspace.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/gpu_detection.hpp"
#include "support/places.hpp"
#include "support/process.hpp"
#include "support/strings.hpp"
#include "support/terminal.hpp"

namespace warpschool::cli {
namespace {

using bench::Figures;

/// On a page, all that follows this line is made from the figures.
constexpr std::string_view page_marker = "<!-- `./warpschool bench --page` writes all that follows. -->\n";

std::vector<std::string> sets_named(const std::string& word) {
  if (word == "all") return {"usual", "sweep", "largest"};
  if (word == "usual" || word == "sweep" || word == "largest") return {word};
  if (word.find_first_not_of("0123456789x") == std::string::npos) return {word};
  throw Error(fmt::format(
      "--shapes takes usual, sweep, largest, all, or a shape such as 1000 or 2000x200, not `{}`.", word));
}

/// Such as "CUDA 13.0", from nvcc's "release 13.0, V13.0.88".
std::string toolkit() {
  const std::string banner = run({.words = {nvcc_program(), "--version"}}).output;
  const size_t start = banner.find("release ") + std::string_view("release ").size();
  return "CUDA " + banner.substr(start, banner.find(',', start) - start);
}

Figures read_figures(const fs::path& file, const std::vector<Lesson>& lessons) {
  const std::string text = read_file(file);
  Figures figures;
  try {
    figures = bench::read_figures(text);
  } catch (const std::exception& error) {
    throw Error(fmt::format("{} is not the output of `bench --json`: {}", shown(file), error.what()));
  }
  std::erase_if(figures.results, [&](const bench::Result& result) {
    return std::none_of(lessons.begin(), lessons.end(),
                        [&](auto& lesson) { return lesson.name() == result.lesson; });
  });
  if (figures.results.empty()) throw Error(fmt::format("{} has no figures for that lesson.", shown(file)));
  return figures;
}

fs::path write_chart(const Figures& figures, const std::string& lesson, const fs::path& folder) {
  fs::path file = folder / (lesson + ".svg");
  fs::create_directories(folder);
  replace_file(file, bench::chart_of(label_of(find_lesson(lesson)), figures.card, figures.groups(lesson)));
  return file;
}

void show(const Figures& figures) {
  for (const std::string& lesson : figures.lessons()) {
    const std::vector<bench::ResultGroup> groups = figures.groups(lesson);
    print(fmt::format("{}: on the {}, with {}\n\n{}", styled(label_of(find_lesson(lesson)), Style::heading),
                      figures.card, figures.toolkit, bench::tables_of(groups)));
    if (std::all_of(groups.begin(), groups.end(), bench::is_one_of_many)) continue;
    print(
        fmt::format("The chart: {}\n\n", shown(write_chart(figures, lesson, products_folder() / "charts"))));
  }
}

/// Rewrites the end of a Markdown page, and the charts in the folder that has its name.
void write_page(const Figures& figures, const fs::path& page) {
  std::string text = read_file(page);
  const size_t marker = text.find(page_marker);
  if (marker == std::string::npos)
    throw Error(fmt::format("{} lacks the line that says where the figures go: {}", shown(page),
                            trimmed(page_marker)));
  text.resize(marker + page_marker.size());

  const fs::path summary = page.stem() / "summary.svg";
  fs::create_directories(page.parent_path() / page.stem());
  replace_file(page.parent_path() / summary, bench::summary_chart_of(figures));
  if (const auto ladder = bench::gemm_ladder_chart_of(figures))
    replace_file(page.parent_path() / page.stem() / "gemm_ladder.svg", *ladder);
  text += fmt::format(
      "\n## Results\n\n![The last column of the table below, as dots]({})\n\nOn the {}, with {}, by "
      "`{}`.\n\n{}",
      summary.string(), figures.card, figures.toolkit, figures.command, bench::summary_of(figures));
  for (const std::string& lesson : figures.lessons()) {
    const fs::path chart = write_chart(figures, lesson, page.parent_path() / page.stem());
    text += fmt::format("\n## {}\n\n![The tables below, as bars]({})\n\n{}\n", label_of(find_lesson(lesson)),
                        (page.stem() / chart.filename()).string(),
                        trimmed(bench::tables_of(figures.groups(lesson))));
  }
  replace_file(page, text);
}

void say_left_out(const fs::path& file, const std::string& limit) {
  warn(fmt::format("{} is left out, since the {} cannot run it: {}.", shown(file), gpu().name, limit));
}

/// Finds and names those of the reference and the ladder that this machine's GPU cannot run.
std::vector<fs::path> steps_beyond_gpu(const Lesson& lesson) {
  std::vector<fs::path> beyond;
  for (const fs::path& file : lesson.solutions()) {
    const std::string limit = limit_of_gpu({lesson, file, Origin::other});
    if (limit.empty()) continue;
    say_left_out(file, limit);
    beyond.push_back(file);
  }
  return beyond;
}

class Bench : public Command {
 public:
  void declare(Options& options) override {
    options.positional("LESSON", lesson_, "The lesson, or `all`");
    options.value("--file", "FILE", choice_.file, "Time this file instead of your copy in exercises/");
    options.value("--shapes", "WHICH", shapes_,
                  "usual (the default), sweep, largest, all, or one such as 2000x200");
    options.number("--samples", plan_.samples, 3, 10'000,
                   "Calls to time; by default 5 to 201, by their length");
    options.flag("--torch", plan_.with_torch, "Also time PyTorch and torch.compile, with python3");
    options.flag("--json", json_, "Print one JSON document and nothing else");
    options.value("--from", "FILE", from_, "Measure nothing, and show what --json once printed");
    options.value("--page", "FILE", page_, "Also write the tables and charts into this page of the manual");
  }

  int run() override {
    plan_.sets = sets_named(shapes_);
    const std::vector<Lesson> lessons = chosen_lessons();
    const Figures figures = from_.empty() ? measure(lessons) : read_figures(full_path(from_), lessons);
    if (json_) {
      print(bench::document_of(figures));
    } else {
      show(figures);
    }
    if (!page_.empty()) write_page(figures, full_path(page_));

    // A library that declines a shape, or a card too small for one, is nobody's fault.
    const bool is_faulty =
        std::any_of(figures.results.begin(), figures.results.end(), [](const bench::Result& result) {
          return !result.timed() && result.role != bench::role::peer && result.role != bench::role::ceiling;
        });
    return is_faulty ? exit_faulty : exit_passed;
  }

 private:
  [[nodiscard]] std::vector<Lesson> chosen_lessons() const {
    if (lesson_.empty()) throw Error("Say which lesson to time, as in: ./warpschool bench 02");
    if (!from_.empty() &&
        (!choice_.file.empty() || shapes_ != "usual" || plan_.samples != 0 || plan_.with_torch))
      throw Error("--from measures nothing, so it cannot go with --file, --shapes, --samples or --torch.");
    // A benchmark times the ladder, so a workspace without the solutions has none, whatever the lesson.
    if (!fs::exists((lesson_ == "all" ? all_lessons().front() : find_lesson(lesson_)).solution())) {
      throw Error(
          fmt::format("This workspace was made without the solutions, which `bench` times your answer "
                      "against. It needs a clone of the course's repository, and a GPU. `./warpschool "
                      "profile {}` counts what your kernel does with neither.",
                      lesson_ == "all" ? "LESSON" : lesson_));
    }
    if (lesson_ != "all") {
      const Lesson lesson = find_lesson(lesson_);
      if (!has_benchmark(lesson)) throw Error(fmt::format("{} has no benchmark.", label_of(lesson)));
      return {lesson};
    }
    choice_.require_no_file();
    std::vector<Lesson> lessons = all_lessons();
    std::erase_if(lessons, [](const Lesson& lesson) { return !has_benchmark(lesson); });
    if (lessons.empty()) throw Error("None of the lessons here has a benchmark.");
    return lessons;
  }

  /// A sentence that offers the recorded times, if there are some for this lesson.
  [[nodiscard]] std::string offer_of_recording(const Lesson& lesson) const {
    const fs::path recorded = course_folder() / "docs/benchmarks/h100.json";
    if (!fs::exists(recorded) || !contains(read_file(recorded), '"' + lesson.name() + '"')) return "";
    return fmt::format(" `./warpschool bench {} --from {}` shows the times on an H100.", lesson_,
                       shell_quoted(shown(recorded)));
  }

  [[noreturn]] void refuse_without_gpu(const Lesson& lesson) const {
    throw Error(fmt::format(
        "Only a GPU can give times, but {}. `./warpschool profile {}` counts what your kernel does "
        "without one.{}",
        gpu().problem, lesson_ == "all" ? "LESSON" : lesson_, offer_of_recording(lesson)));
  }

  [[nodiscard]] Figures measure(const std::vector<Lesson>& lessons) const {
    if (!gpu().usable()) refuse_without_gpu(lessons.front());
    require_checkout("bench");
    if (plan_.with_torch && !warpschool::run({.words = {"python3", "-c", "import torch"}}).succeeded())
      throw Error("--torch needs a python3 that can import torch.");

    std::vector<TimingRequest> requests;
    std::vector<Lesson> to_time;
    for (const Lesson& lesson : lessons) {
      TimingRequest request = entry_for(choice_.for_lesson(lesson));
      request.left_out = steps_beyond_gpu(lesson);
      if (!request.answer && request.left_out.size() == lesson.solutions().size()) continue;
      requests.push_back(request);
      to_time.push_back(lesson);
    }
    if (requests.empty()) {
      throw Error(
          fmt::format("The {} can run none of this lesson's solutions, so there is nothing to time.{}",
                      gpu().name, offer_of_recording(lessons.front())));
    }
    build_benchmarks(to_time);
    Figures figures{gpu().name, toolkit(), command_line(), time_lessons(requests, plan_)};
    figures.strike_impossible_times();
    return figures;
  }

  /// The answer takes part only if it has been started, and passes the tests on this GPU.
  [[nodiscard]] TimingRequest entry_for(const Submission& answer) const {
    const Lesson& lesson = answer.lesson;
    if (answer.origin == Origin::student && state_of(lesson) == State::not_started) return {lesson};

    const Verdict verdict = check(answer, {});
    if (!verdict.gpu_limit.empty()) {
      say_left_out(answer.file, verdict.gpu_limit);
      return {lesson};
    }
    const auto& finding = verdict.trials.back().finding;  // The GPU has the last word.
    if (!finding) return {lesson, answer};

    if (!json_) {
      show_run(verdict);
      show_result(verdict);
    }
    return {lesson, {}, fmt::format("it fails the lesson's tests ({})", report::name_of(finding->kind))};
  }

  [[nodiscard]] std::string command_line() const {
    std::string line = "./warpschool bench " + shell_quoted(lesson_);
    if (!choice_.file.empty()) line += " --file " + shell_quoted(choice_.file);
    if (shapes_ != "usual") line += " --shapes " + shapes_;
    if (plan_.samples != 0) line += fmt::format(" --samples {}", plan_.samples);
    if (plan_.with_torch) line += " --torch";
    return json_ ? line + " --json" : line;
  }

  std::string lesson_;
  FileChoice choice_;
  std::string shapes_ = "usual";
  TimingPlan plan_;
  bool json_ = false;
  std::string from_;
  std::string page_;
};

const Registration<Bench> registration({75, "bench",
                                        "Time your answer on a GPU, beside the ladder and the libraries"});

}  // namespace
}  // namespace warpschool::cli
