/// @file
/// Groups one lesson's kernels by their fingerprints.
#include "grade/equal_kernels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "check/nvcc.hpp"
#include "course/progress.hpp"
#include "grade/compiled_kernels.hpp"
#include "grade/name_list.hpp"
#include "report/numbers.hpp"
#include "support/files.hpp"
#include "support/terminal.hpp"
#include "support/workers.hpp"

namespace warpschool {
namespace {

/// The names of the files or the students that have a kernel, by its fingerprint.
using KernelOwners = std::map<std::string, std::set<std::string>>;

/// The kernels in one of the lesson's own files. One that does not build for this card has none.
std::vector<CompiledKernel> published_kernels(const Lesson& lesson, const fs::path& file,
                                              const std::string& version, const ResultStore& store) {
  std::string texts = read_file(file);
  for (const fs::path& other : std::set<fs::path>(fs::directory_iterator(file.parent_path()), {})) {
    if (other.extension() == ".cuh") texts += read_file(other);
  }
  const std::string key = fmt::format("{}-published-{}", version, fingerprint(texts));
  if (const std::optional<Result> stored = store.find(key)) return stored->kernels;

  const ScratchFolder folder;
  const Build build = build_device_code({lesson, file, Origin::other}, folder.path(), {});
  Result result{Status::not_started, "a file of the lesson's own, which is only compiled"};
  if (!build.failure) result.kernels = kernels_in(read_file(build.device_code));
  store.store(key, result);
  return result.kernels;
}

KernelOwners published_owners(const Weights& weights, const ResultStore& store, size_t jobs) {
  std::vector<fs::path> files = weights.lesson.solutions();
  files.push_back(weights.lesson.stub());
  const std::string version = version_of_tests({weights.lesson});
  std::vector<std::vector<CompiledKernel>> kernels(files.size());
  const Activity activity("Compiling the published solutions of lesson " + weights.lesson.number());
  run_jobs(files.size(), jobs,
           [&](size_t i) { kernels[i] = published_kernels(weights.lesson, files[i], version, store); });

  KernelOwners owners;
  for (size_t i = 0; i < files.size(); ++i) {
    for (const CompiledKernel& kernel : kernels[i]) owners[kernel.fingerprint].insert(files[i].filename());
  }
  return owners;
}

void note_in_lesson(std::vector<StudentGrades>& class_grades, size_t index, const ResultStore& store,
                    size_t jobs) {
  KernelOwners students;
  for (const StudentGrades& graded : class_grades) {
    for (const CompiledKernel& kernel : graded.grades[index].result.kernels)
      students[kernel.fingerprint].insert(graded.student);
  }
  if (students.empty()) return;
  const Weights& weights = class_grades.front().grades[index].weights;
  KernelOwners published = published_owners(weights, store, jobs);

  for (StudentGrades& graded : class_grades) {
    Grade& grade = graded.grades[index];
    std::set<std::string> seen;
    for (const auto& [name, code] : grade.result.kernels) {
      const std::set<std::string>& files = published[code];
      if (!seen.insert(code).second || files.contains(weights.lesson.stub().filename())) continue;
      std::set<std::string> others = students[code];
      others.erase(graded.student);
      if (!files.empty()) {
        grade.equal_kernels.push_back(
            fmt::format("`{}` equals a kernel of the published {}", name, first_few(files)));
      } else if (!others.empty()) {
        grade.equal_kernels.push_back(
            fmt::format("`{}` equals a kernel of {}", name, first_few(others, "; ")));
      }
    }
  }
}

}  // namespace

void note_equal_kernels(std::vector<StudentGrades>& class_grades, const ResultStore& store, size_t jobs) {
  for (size_t index = 0; index < class_grades.front().grades.size(); ++index)
    note_in_lesson(class_grades, index, store, jobs);

  size_t noted = 0;
  for (const StudentGrades& graded : class_grades)
    noted +=
        std::ranges::count_if(graded.grades, [](const Grade& grade) { return !grade.equal_kernels.empty(); });
  if (noted > 0)
    warn(fmt::format("class.html lists {} with a kernel that equals another's. That costs no points.",
                     report::counted(noted, "answer")));
}

}  // namespace warpschool
