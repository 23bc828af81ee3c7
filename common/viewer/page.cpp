/// @file
/// Fills the three gaps in page.html.
#include "viewer/page.hpp"

#include <algorithm>
#include <fstream>
#include <vector>

#include "support/files.hpp"
#include "support/places.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

/// The folder's files of one type, by name. Only main.js does anything as it loads, so it comes last.
std::string join_parts(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  std::stable_partition(files.begin(), files.end(), [](const auto& file) { return file.stem() != "main"; });
  std::string text;
  for (const auto& file : files) text += read_file(file) + '\n';
  return text;
}

/// Joined, the scripts are one module, in which each sees what the others export.
std::string without_imports(std::string scripts) {
  for (size_t at = 0; (at = scripts.find("\nimport ", at)) != std::string::npos;)
    scripts.erase(at, scripts.find(';', at) + 1 - at);
  return scripts;
}

/// In a script element only `<` can begin markup, as in `</script>` or `<!--`. JSON has it only inside
/// strings, where an escape means the same.
std::string without_markup(std::string_view json_text) {
  std::string text;
  for (const char character : json_text) {
    if (character == '<') {
      text += "\\u003c";
    } else {
      text += character;
    }
  }
  return text;
}

void fill_gap(std::string& page, std::string_view gap, std::string_view text) {
  page.replace(page.find(gap), gap.size(), text);
}

}  // namespace

std::string picture_page(std::string_view json_text) {
  const fs::path parts = course_folder() / "common/viewer/page";
  std::string page = read_file(parts / "page.html");
  fill_gap(page, "{{styles}}", join_parts(parts / "styles", ".css"));
  fill_gap(page, "{{scripts}}", without_imports(join_parts(parts / "scripts", ".js")));
  // This comes last, since a student's text may look like a gap.
  fill_gap(page, "{{document}}", without_markup(json_text));
  return page;
}

bool holds_page(const fs::path& file) {
  std::string start(256, '\0');
  if (fs::is_regular_file(file)) std::ifstream(file).read(start.data(), std::ssize(start));
  return start.starts_with("<!doctype html>") &&
         contains(start, R"(<meta name="generator" content="warpschool profile --html">)");
}

}  // namespace warpschool
