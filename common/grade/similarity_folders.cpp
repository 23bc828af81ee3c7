/// @file
/// Copies the files. Both tools take each folder as one author's work.
#include "grade/similarity_folders.hpp"

#include "course/workspace.hpp"
#include "support/files.hpp"

namespace warpschool {
namespace {

void write_with_folders(const fs::path& file, const std::string& text) {
  fs::create_directories(file.parent_path());
  replace_file(file, text);
}

}  // namespace

std::map<std::string, std::string> sources_of(const Lesson& lesson, const SubmittedFile& submitted) {
  if (submitted.state != SubmittedFile::State::found || equals_stub(lesson, submitted.text)) return {};
  std::map<std::string, std::string> sources{{lesson.name() + ".cpp", submitted.text}};
  for (const auto& [path, text] : submitted.headers) {
    // The number keeps a/b.h and a_b.h apart. A whole path might be too long for a name.
    const std::string stem = fs::path(path).stem().string().substr(0, 100);
    sources[std::to_string(sources.size()) + '_' + stem + ".hpp"] = text;
  }
  return sources;
}

void write_similarity_folders(const std::vector<StudentGrades>& class_grades, const fs::path& folder) {
  for (size_t index = 0; index < class_grades.front().grades.size(); ++index) {
    const Lesson& lesson = class_grades.front().grades[index].weights.lesson;
    const fs::path root = folder / lesson.name();
    const std::string file = lesson.name() + ".cpp";
    for (const char* part : {"base", "published", "students"}) {
      fs::remove_all(root / part);
      fs::create_directories(root / part);
    }
    replace_file(root / "base" / file, read_file(lesson.stub()));
    for (const fs::path& solution : lesson.solutions())
      write_with_folders(root / "published" / solution.stem() / file, read_file(solution));
    for (const StudentGrades& graded : class_grades) {
      for (const auto& [name, text] : graded.grades[index].sources)
        write_with_folders(root / "students" / graded.student / name, text);
    }
  }
}

}  // namespace warpschool
