/// @file
/// Calls each writer in turn.
#include "grade/publish.hpp"

#include <algorithm>

#include "grade/class_page.hpp"
#include "grade/feedback.hpp"
#include "grade/gradebook.hpp"
#include "grade/similarity_folders.hpp"
#include "support/files.hpp"

namespace warpschool {

void publish_grades(const std::vector<StudentGrades>& class_grades, const ResultStore& store) {
  store.publish("grades.csv", grades_csv(class_grades));
  store.publish("grades.json", grades_json(class_grades));
  store.publish("class.html", class_page(class_grades));
  for (const StudentGrades& graded : class_grades)
    store.publish(fs::path("feedback") / graded.student / "feedback.txt", feedback_for(graded));
  // Someone who hands in late goes by another name from then on, and their 0 must not be handed out.
  for (const fs::path& entry :
       std::vector<fs::path>(fs::directory_iterator(store.folder() / "feedback"), {})) {
    if (std::ranges::count(class_grades, entry.filename().string(), &StudentGrades::student) == 0)
      store.withdraw("feedback" / entry.filename() / "feedback.txt");
  }

  const fs::path folder = store.folder() / "similarity";
  fs::create_directories(folder);
  const FileLock lock(folder);  // Two shards may finish at once.
  write_similarity_folders(class_grades, folder);
}

}  // namespace warpschool
