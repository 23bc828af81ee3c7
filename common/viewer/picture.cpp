/// @file
/// Chooses the page's file, and keeps it off anything of the student's.
#include "viewer/picture.hpp"

#include <fmt/core.h>

#include "support/files.hpp"
#include "support/places.hpp"
#include "viewer/page.hpp"
#include "viewer/page_document.hpp"

namespace warpschool {
namespace {

void require_room_for_page(const fs::path& file) {
  require_folder_for(file, "the page");
  if (fs::exists(fs::symlink_status(file)) && !holds_page(file)) {
    throw Error(
        fmt::format("{} exists and is not a page that `profile --html` wrote, so it is left alone. "
                    "Name another file with --output.",
                    shown(file)));
  }
}

fs::path file_for_page(const Lesson& lesson, const std::string& output) {
  if (!output.empty()) return full_path(output);
  const fs::path folder = products_folder() / "pictures";
  fs::create_directories(folder);
  return folder / (lesson.name() + ".html");
}

}  // namespace

Picture write_picture(const Submission& submission, const std::vector<std::string>& values,
                      const std::string& output) {
  const fs::path file = file_for_page(submission.lesson, output);
  require_room_for_page(file);  // Before the wait for nvcc.
  const Verdict verdict = trace_answer(submission, values);
  if (verdict.decisive().cases.empty()) return {verdict, std::nullopt};

  const std::string text = picture_page(page_document(verdict));
  require_room_for_page(file);  // The name may have been taken since.
  replace_file(file, text);
  return {verdict, file};
}

}  // namespace warpschool
