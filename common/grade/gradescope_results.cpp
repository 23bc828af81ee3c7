/// @file
/// One test for each lesson.
#include "grade/gradescope_results.hpp"

#include "grade/feedback.hpp"
#include "report/json.hpp"
#include "support/files.hpp"

namespace warpschool {

std::string gradescope_json(const StudentGrades& graded) {
  nlohmann::json tests = nlohmann::json::array();
  for (const Grade& grade : graded.grades) {
    const char* review =
        grade.score() ? "" : "\nThis could not be graded. Hand it in again, or tell your instructor.\n";
    const bool has_passed = grade.result.status == Status::passed && grade.banned().empty();
    tests.push_back({{"name", label_of(grade.weights.lesson)},
                     {"score", grade.score().value_or(0)},
                     {"max_score", rounded(grade.weights.total())},
                     {"status", has_passed ? "passed" : "failed"},
                     {"output", feedback_on(grade) + review},
                     {"output_format", "text"}});
  }
  return report::dump({{"tests", tests}}, 2) + '\n';
}

void grade_for_gradescope(ClassRun& run, size_t jobs, const fs::path& file) {
  const Result not_reached{Status::stopped,
                           "the autograder's time ran out before this lesson was graded. Hand it in again "
                           "without any answer that is slow or hangs, or tell your instructor"};
  const auto write = [&] { replace_file(file, gradescope_json(run.class_grades(not_reached).front())); };
  write();
  try {
    run.grade({}, jobs, write);
  } catch (const std::exception&) {
    fs::remove(file);
    throw;
  }
}

}  // namespace warpschool
