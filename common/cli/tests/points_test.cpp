/// @file
/// Points, nearly all from made-up results. common/grade/tests/test_points.py has real
/// answers.
#include <fmt/core.h>

#include "cli/tests/student.hpp"
#include "grade/class_page.hpp"
#include "grade/compiled_kernels.hpp"
#include "grade/feedback.hpp"
#include "grade/gradebook.hpp"
#include "grade/gradescope_results.hpp"
#include "grade/starting_configuration.hpp"
#include "support/config.hpp"

namespace warpschool::tests {
namespace {

Rubric rubric_from(const std::string& text) {
  const ScratchFolder folder;
  replace_file(folder.path() / "grading.json", text);
  return read_rubric(folder.path() / "grading.json");
}

/// A rubric for lesson 05 with these members, and these others beside "lessons".
Rubric rubric_with(const std::string& lesson, const std::string& others = "") {
  return rubric_from(R"({"seed": 1, "lessons": {"05": {)" + lesson + "}}" + (others.empty() ? "" : ",") +
                     others + "}");
}

/// Four cases, of which so many pass.
std::vector<Item> four_cases(int passed) {
  return {{"a", passed > 0}, {"b", passed > 1}, {"c", passed > 2}, {"d", passed > 3}};
}

Result passing(const std::vector<Item>& marks = {}) {
  return {.status = Status::passed, .cases = four_cases(4), .marks = marks};
}

Result failing(const char* kind, int passed, int lenient, const std::vector<Item>& lenient_marks = {}) {
  return {.cases = four_cases(passed),
          .faults = {{kind, "A fault.\n"}},
          .lenient_cases = four_cases(lenient),
          .lenient_marks = lenient_marks};
}

std::optional<double> score_by(const std::string& lesson, const Result& result) {
  // As a later run would find it.
  return Grade{rubric_with(lesson).lessons[0], "", Json(result).get<Result>()}.score();
}

const Item many_blocks{"fills-gpu", true};

TEST_CASE("a stage counts once those before it are reached") {
  const std::string rules = R"("stages": {"correct": 4, "many-blocks": 2, "coarsening": 1})";
  CHECK(rubric_with(rules).lessons[0].total() == 7);
  CHECK(score_by(rules, passing()) == 4);
  CHECK(score_by(rules, passing({many_blocks, {"coarsened", false, "", true}})) == 6);
  CHECK(score_by(rules, passing({many_blocks, {"full-warps", true}, {"coarsened", true}})) == 7);
  CHECK(score_by(rules, failing("wrong-answer", 3, 3, {many_blocks})) == 0);
}

TEST_CASE("a finding costs the deduction if the numbers are right, and never gains") {
  const std::string old_rules = R"("cases": 4, "marks": 8)";
  const std::string rules = old_rules + R"(, "stages": {"correct": 4, "many-blocks": 2}, "deduction": 1.5)";
  CHECK(score_by(rules, failing("data-race", 0, 4, {many_blocks, {"few-barriers", true}})) == 6.5);
  CHECK(score_by(rules, failing("data-race", 0, 3)) == 1.5);
  CHECK(score_by(rules, failing("data-race", 0, 1)) == 0);
  CHECK(score_by(rules, failing("out-of-bounds", 3, 3)) == 3);
  CHECK(score_by(rules, failing("wrong-answer", 3, 4)) == 3);
  CHECK(score_by(old_rules, failing("data-race", 0, 4)) == 0);
}

TEST_CASE_FIXTURE(Student, "a missing guard has the right numbers, but no stray variable forgives it") {
  write("class/ann/02_leaky_relu.cu", Answer{.store = "out[i] = in[i] < 0 ? alpha * in[i] : in[i];"}.text());
  write("grading.json", R"({"seed": 1, "lessons": {"02": {"stages": {"correct": 6}, "deduction": 2}}})");
  const Json graded =
      type("WARPSIM_LENIENT=1 warpschool grade class --config grading.json --no-sandbox --json")
          .json()["students"][0]["lessons"][0];
  CHECK(graded["findings"][0]["kind"] == "out-of-bounds");
  CHECK(graded["score"] == 4);

  write("past.cu",
        "__global__ void past(int* p) { p[1] = 0; }\n"
        "int main() { int* p; cudaMalloc(&p, 4); past<<<1, 1>>>(p); cudaFree(p); }\n");
  for (const std::string command : {"profile 02 --file class/ann/02_leaky_relu.cu", "sim past.cu"})
    CHECK_MESSAGE(type("WARPSIM_LENIENT=1 warpschool " + command).status == 1, command);
}

TEST_CASE("without a required mark, no answer gets past the cap") {
  const std::string rules =
      R"("cases": 8, "marks": 0, "deduction": 1, "require": {"marks": ["wide"], "or_at_most": 3})";
  const Item early{"wide", false, "", true};
  CHECK(score_by(rules, passing({early})) == 8);
  CHECK(score_by(rules, passing({{"wide", false}})) == 3);
  CHECK(score_by(rules, failing("data-race", 0, 4, {early})) == 7);
  CHECK(score_by(rules, failing("data-race", 0, 4)) == 3);
  CHECK(score_by(rules, failing("wrong-answer", 3, 3, {early})) == 6);
  CHECK(score_by(rules, failing("wrong-answer", 1, 1)) == 2);
}

TEST_CASE("a banned library scores 0, even if the simulator lacks it") {
  const Result result{.status = Status::unsupported, .libraries = {"cublas"}};
  CHECK(score_by(R"("ban": ["cublas"])", result) == 0);
  CHECK(score_by(R"("ban": ["cub"])", result) == std::nullopt);
}

TEST_CASE("on Gradescope, a right answer with a banned library has failed") {
  Result result = passing();
  result.libraries = {"cub"};
  const auto status_by = [&](const std::string& rules) {
    const StudentGrades graded{"Ada", {{rubric_with(rules).lessons[0], "", result}}};
    return Json::parse(gradescope_json(graded)).at("tests").at(0).at("status");
  };
  CHECK(status_by(R"("ban": ["cub"])") == "failed");
  CHECK(status_by(R"("ban": ["thrust"])") == "passed");
}

TEST_CASE("what the release 3daff04 stored gets the points that it gave") {
  const fs::path folder = fs::path(config::source_dir) / "common/cli/tests/written_by_3daff04";
  const Rubric rubric = read_rubric(folder / "grading.json");
  const Json students = Json::parse(read_file(folder / "grades/grades.json"))["students"];
  std::vector<StudentGrades> class_grades;
  for (const Json& student : students) {
    StudentGrades& graded = class_grades.emplace_back(StudentGrades{student["student"]});
    for (const Json& lesson : student["lessons"]) {
      const std::string file = lesson["file"].is_null() ? "" : lesson["file"];
      graded.grades.push_back({rubric.lessons.at(graded.grades.size()), file, lesson.get<Result>()});
      CHECK_FALSE(graded.grades.back().weights.may_need_lenient_run());
    }
  }
  adjust(class_grades, rubric.adjustments);
  CHECK(grades_csv(class_grades) == read_file(folder / "grades/grades.csv"));
  for (const StudentGrades& graded : class_grades)
    CHECK(feedback_for(graded) == read_file(folder / "grades/feedback" / graded.student / "feedback.txt"));
}

TEST_CASE("late penalties and overrides") {
  using namespace std::chrono_literals;
  const Rubric rubric = rubric_with(R"("cases": 10, "marks": 0)", R"(
    "late": {"percent_per_day": 10, "most_percent": 25, "due": "2027-03-05 23:59"},
    "overrides": {"7": {"days_late": 0}, "Reviewed": {"lessons": {"5": 6}, "why": "Read by eye."}, "Total": {"total": 9.5}})");
  const std::chrono::sys_seconds midnight = std::chrono::sys_days(2027y / 3 / 6);
  const std::vector<Grade> full{{rubric.lessons[0], "", passing()}};
  std::vector<StudentGrades> all{
      {.student = "Just in time", .grades = full, .handed_in = midnight - 1s},
      {.student = "Just late", .grades = full, .handed_in = midnight},
      {.student = "Second day", .grades = full, .late_by = 25h},
      {.student = "A week", .grades = full, .handed_in = midnight + 168h},
      {.student = "Extension", .grades = full, .id = "7", .is_late = true},
      {.student = "Reviewed", .grades = {{rubric.lessons[0], "", {Status::ambiguous}}}, .is_late = true},
      {.student = "Total", .grades = full, .is_late = true}};
  adjust(all, rubric.adjustments);
  const std::vector<double> totals{10, 9, 8, 7.5, 10, 5.4, 9.5};
  for (size_t i = 0; i < all.size(); ++i) CHECK_MESSAGE(all[i].total() == totals[i], all[i].student);
  CHECK(feedback_for(all[5]) ==
        Holding{"1 day late, 10% off the sum of the scores below. From your instructor: Read by eye."});

  const auto refuses = [&](const std::string& overrides, const char* message) {
    CHECK_THROWS_WITH(adjust(all, rubric_with("", R"("overrides": )" + overrides).adjustments),
                      doctest::Contains(message));
  };
  refuses(R"({"Totl": {}})", "no student has that name or ID");
  refuses(R"({"7": {}, "Extension": {}})", "are for one student");
  all[0].student = "7";
  refuses(R"({"7": {}})", "several students have");
}

TEST_CASE("a misspelt rule is named") {
  const auto refuses = [](const std::string& lesson, const std::string& others, const char* message) {
    CHECK_THROWS_WITH(rubric_with(lesson, others), doctest::Contains(message));
  };
  refuses(R"("stages": {"corect": 1})", "", "has no \"corect\". It takes: correct, many-blocks");
  refuses(R"("deduction": -1)", "", "Points must be numbers");
  refuses(R"("require": {"marks": ["wide"]})", "", "needs both");
  refuses(R"("require": {"marks": ["fast"], "or_at_most": 0})", "",
          "no mark \"fast\" to require. It has: fills-gpu");
  refuses(R"("ban": "cub")", "", "must be a list");
  refuses(R"("ban": ["grid_reduce.cuh"])", "", "neither a library nor a header");
  refuses(R"("ban": ["cuda_runtime.h"])", "", "even its stub includes");
  refuses("", R"("late": {"percent": 1})", "has no \"percent\"");
  refuses("", R"("late": {"percent_per_day": 1, "due": "2027-02-30 12:00"})", "a day and a time");
  refuses("", R"("overrides": {"Ada": {"lessons": {"05": 75}}})",
          "from 0 to 10, but the override for \"Ada\"");
  refuses("", R"("overrides": {"Ada": {"lessons": {"02": 1}}})", "is not graded");
}

TEST_CASE("the starting configuration gives each lesson 10 points") {
  const Rubric rubric = rubric_from(starting_configuration(all_lessons(), 7));
  CHECK(rubric.lessons.size() == all_lessons().size());
  for (const Weights& weights : rubric.lessons) CHECK_MESSAGE(weights.total() == 10, weights.lesson.name());
}

TEST_CASE("on the page of the class, what students wrote stays text") {
  const std::string markup = "</pre><script>\"";
  Result result = failing(markup.c_str(), 1, 1);
  result.remark = result.faults[0].text = markup;
  const std::string page = class_page({{.student = markup,
                                        .grades = {{.weights = rubric_with("").lessons[0],
                                                    .file = markup,
                                                    .result = result,
                                                    .equal_kernels = {markup}}},
                                        .reason = markup}});
  CHECK(page != Holding{"<script"});
  CHECK(page == Holding{"&lt;/pre&gt;&lt;script&gt;&quot;"});
}

TEST_CASE("the medians are of those who handed in") {
  const Rubric rubric = rubric_from(R"({"seed": 1, "lessons": {"01": {"cases": 8}, "02": {"cases": 4}}})");
  const auto student = [&](const Result& first, const Result& second) {
    return StudentGrades{"Ada", {{rubric.lessons[0], "", first}, {rubric.lessons[1], "", second}}};
  };
  const Result missing{Status::missing};
  const std::string page =
      class_page({student(passing(), passing()), student(failing("wrong-answer", 0, 0), missing),
                  student(missing, missing), student(missing, missing)});
  CHECK(
      page ==
      Holding{
          R"(Median<td class="number">6<td class="number">4<td class="number">4<td class="notes">Of those)"});
}

TEST_CASE("a kernel's fingerprint goes by its instructions alone") {
  const auto fingerprints = [](const std::string& name, const std::string& operand, int lines) {
    std::string ptx =
        "\n.version 8.0\n.visible .entry " + name + "(\n.param .u64 " + name + "_param_0\n)\n{\n";
    for (int line = 0; line < lines; ++line) {
      ptx += fmt::format(".loc 1 {} 3\nld.param.u64 %rd1, [{}_param_0]; // {}\n", line * name.size(), name,
                         name);
      ptx += fmt::format("$L__{}{}:\nmov.u32 %r1, {};\n", name, line, operand);
    }
    return kernels_in(ptx + "}\n");
  };
  const CompiledKernel kernel = fingerprints("_Z3sumPf", "%tid.x", 50).at(0);
  CHECK(kernel.name == "sum");
  CHECK(fingerprints("total", "%tid.x", 50).at(0).fingerprint == kernel.fingerprint);
  CHECK(fingerprints("_Z3sumPf", "%tid.y", 50).at(0).fingerprint != kernel.fingerprint);
  CHECK(fingerprints("_Z3sumPf", "%tid.x", 49).empty());
}

}  // namespace
}  // namespace warpschool::tests
