/// @file
/// `grade`: grades a class on the simulator.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "cli/command.hpp"
#include "grade/class_run.hpp"
#include "grade/download.hpp"
#include "grade/equal_kernels.hpp"
#include "grade/gradescope_results.hpp"
#include "grade/publish.hpp"
#include "grade/roster.hpp"
#include "report/numbers.hpp"
#include "report/text.hpp"
#include "support/files.hpp"
#include "support/machine.hpp"
#include "support/terminal.hpp"

namespace warpschool::cli {
namespace {

Shard shard_named(const std::string& text) {
  Shard shard{0, 0};
  const char* end = text.data() + text.size();
  const char* slash = std::from_chars(text.data(), end, shard.number).ptr;
  const bool is_whole =
      slash != end && *slash == '/' && std::from_chars(slash + 1, end, shard.count).ptr == end;
  if (!is_whole || shard.number < 1 || shard.number > shard.count)
    throw Error(fmt::format("--shard takes I/N with I from 1 to N, such as 3/10, not `{}`.", text));
  return shard;
}

/// The lessons that anyone has handed in.
std::vector<Lesson> lessons_answered_by(const std::vector<Student>& students) {
  std::vector<Lesson> lessons = all_lessons();
  std::erase_if(lessons, [&](const Lesson& lesson) {
    return std::ranges::none_of(students, [&](const Student& student) {
      return std::ranges::any_of(student.files,
                                 [&](const auto& file) { return is_named_for(lesson, file.first); });
    });
  });
  if (lessons.empty()) throw Error("No student has a file with a lesson's name, such as 02_leaky_relu.cu.");
  return lessons;
}

void show_summary(const std::vector<StudentGrades>& class_grades, const fs::path& output) {
  std::map<Status, int> counts;
  std::string for_review;
  for (const StudentGrades& graded : class_grades) {
    for (const Grade& grade : graded.grades) {
      ++counts[grade.result.status];
      if (!grade.score())
        for_review += fmt::format("  {}, lesson {}: {}\n", graded.student, grade.weights.lesson.number(),
                                  grade.result.remark);
    }
  }
  print(fmt::format("Graded {}, with {} each.\n", report::counted(class_grades.size(), "student"),
                    report::counted(class_grades.front().grades.size(), "lesson")));
  for (const auto& [status, count] : counts) print(fmt::format("{:>6} {}\n", count, name_of(status)));
  if (!for_review.empty())
    print(styled("\nThese have no score until you have looked at them:\n", Style::attention) +
          report::printable(for_review) +
          "Mend their files and run this again, or give the scores in the configuration's \"overrides\".\n");
  print(fmt::format("\nclass.html, grades.csv, grades.json and feedback/ are in {}.\n", shown(output)));
}

class GradeClass : public Command {
 public:
  void declare(Options& options) override {
    options.positional("PATH", folder_, "A teaching platform's download, or a folder for each student");
    options.value("--config", "FILE", config_, "The secret seed, the lessons and their points");
    options.value("--roster", "FILE", roster_,
                  "The platform's CSV of the students; writes import.csv for it");
    options.value("--column", "NAME", column_, "The assignment in the roster that takes the scores");
    options.value("--output", "DIR", output_, "Where the grades go; by default ./grades");
    options.value("--shard", "I/N", shard_, "Grade only the Ith of N parts of the class");
    options.number("--jobs", jobs_, 1, 4096, "How many answers at once; by default one for each core");
    options.card(card_);
    options.lessons_from();
    options.flag("--no-sandbox", no_sandbox_, "Run the submissions with all your rights");
    options.value("--run-as", "USER", user_, "For root, with --no-sandbox: run them as this user");
    options.value("--gradescope", "FILE", gradescope_,
                  "PATH is one student's; write Gradescope's results there");
    options.flag("--json", json_, "Print grades.json and nothing else");
  }

  int run() override {
    const Shard shard = shard_named(shard_);
    check_options(shard);
    if (jobs_ == 0) jobs_ = job_count();

    const ScratchFolder unkept;
    const fs::path folder = fs::canonical(folder_);
    fs::path grades = fs::weakly_canonical(gradescope_.empty() ? fs::absolute(output_) : unkept.path());
    if (!grades.has_filename()) grades = grades.parent_path();
    if (grades == folder)
      throw Error("The grades cannot go into the class's own folder. Name another with --output.");
    Unpacker unpacker;
    std::vector<Student> students = gradescope_.empty() ? students_in(folder, grades, unpacker)
                                                        : std::vector{student_in(folder, unpacker)};
    Rubric rubric = config_.empty() ? default_rubric(lessons_answered_by(students)) : read_rubric(config_);
    for (Weights& weights : rubric.lessons) weights.lesson = weights.lesson.on_card(card_);
    if (config_.empty())
      warn("With no --config, the seed is the one that students have, and each lesson has 10 points.");

    std::optional<Roster> roster;
    if (!roster_.empty()) roster.emplace(roster_, column_, rubric, students);

    Grader grader{rubric.seed, rubric.limits, {!no_sandbox_, user_, {folder, grades, unpacker.folder()}}};
    for (const std::string& file : {config_, roster_}) {
      if (!file.empty()) grader.isolation.secrets.push_back(fs::absolute(file));
    }
    const ResultStore store(grades);
    ClassRun run(students, rubric, grader, store);
    if (gradescope_.empty()) {
      run.grade(shard, jobs_);
    } else {
      grade_for_gradescope(run, jobs_, fs::absolute(gradescope_));
    }
    write_grades(run, rubric, roster, store);
    if (run.interruptions().empty()) return exit_passed;
    warn(
        "There is no verdict on these, and the next run examines them again. Each was interrupted twice, by "
        "this machine or by its own code:" +
        run.interruptions());
    return exit_no_verdict;
  }

 private:
  void check_options(const Shard& shard) const {
    if (folder_.empty()) throw Error("Name the submissions, as in: ./warpschool grade submissions.zip");
    if (!fs::is_directory(folder_) && (!gradescope_.empty() || !fs::is_regular_file(folder_)))
      throw Error(fmt::format("There is no folder {}{}.", gradescope_.empty() ? "or archive " : "", folder_));
    if (!user_.empty() && !no_sandbox_) throw Error("--run-as goes only with --no-sandbox.");
    if (!column_.empty() && roster_.empty()) throw Error("--column goes only with --roster.");
    if (!roster_.empty() && !fs::exists(roster_)) throw Error(fmt::format("There is no roster {}.", roster_));
    if (!gradescope_.empty() && (shard.count > 1 || !roster_.empty()))
      throw Error("--gradescope grades one student, so it takes no --shard or --roster.");
  }

  void write_grades(const ClassRun& run, const Rubric& rubric, const std::optional<Roster>& roster,
                    const ResultStore& store) const {
    if (const size_t left = run.unfinished(); left > 0) {
      print(json_
                ? fmt::format("{{\"unfinished\": {}}}\n", left)
                : fmt::format(
                      "This shard is done. Others have {} left, and the last to finish writes the grades.\n",
                      report::counted(left, "answer")));
      return;
    }
    std::vector<StudentGrades> class_grades = run.class_grades();
    if (gradescope_.empty()) {
      adjust(class_grades, rubric.adjustments);
      note_equal_kernels(class_grades, store, jobs_);
    }
    if (json_) print(grades_json(class_grades));
    if (!gradescope_.empty()) return;

    publish_grades(class_grades, store);
    if (roster) {
      store.publish("import.csv", roster->import_csv(class_grades));
      store.publish("left_out.txt", roster->left_out(class_grades));
    } else if (fs::exists(store.folder() / "import.csv")) {
      warn("import.csv has the scores of an earlier run. Give --roster to bring it up to date.");
    }
    if (json_) return;
    show_summary(class_grades, store.folder());
    if (roster) print(roster->left_out(class_grades));
  }

  std::string folder_;
  std::string config_;
  std::string roster_;
  std::string column_;
  std::string output_ = "grades";
  std::string shard_ = "1/1";
  uint64_t jobs_ = 0;
  bool no_sandbox_ = false;
  std::string card_;
  std::string user_;
  std::string gradescope_;
  bool json_ = false;
};

const Registration<GradeClass> registration({120, "grade", "Grade a class, with no GPU"});

}  // namespace
}  // namespace warpschool::cli
