/// @file
/// Finds the lessons and reads their files.
#include "course/lesson.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "course/markdown.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/machine.hpp"
#include "support/places.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

std::string without_leading_zeros(const std::string& digits) {
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1));
}

bool answers_to(const Lesson& lesson, const std::string& word) {
  return word == lesson.name() || lesson.number() + "_" + word == lesson.name() ||
         (!word.empty() && without_leading_zeros(word) == without_leading_zeros(lesson.number()));
}

const Card& card_named_in(const fs::path& header) {
  constexpr std::string_view opening = "/// Card: ";
  for (const std::string& line : lines_of(read_file(header))) {
    if (line.starts_with(opening))
      return find_card(trimmed(line.substr(opening.size(), line.find('.') - opening.size())));
  }
  return default_card;
}

/// The lessons of `--lessons-from`, in order.
std::vector<Lesson> external_lessons;

void sort_by_name(std::vector<Lesson>& lessons) { std::ranges::sort(lessons, {}, &Lesson::name); }

fs::path folder_of_course_lessons() {
  const std::string chosen = variable("WARPSCHOOL_LESSONS");
  return chosen.empty() ? course_folder() / "lessons" : fs::absolute(chosen);
}

std::vector<Lesson> course_lessons() {
  std::vector<Lesson> lessons;
  std::error_code unreadable;
  for (const fs::path& folder : fs::directory_iterator(folder_of_course_lessons())) {
    if (fs::exists(Lesson(folder).stub(), unreadable)) lessons.emplace_back(folder);
  }
  sort_by_name(lessons);
  return lessons;
}

/// Other folders, such as a handout or the submissions, may lie beside an instructor's lessons.
bool is_meant_as_lesson(const fs::path& folder) {
  std::error_code unreadable;
  return fs::exists(Lesson(folder).stub(), unreadable) || fs::exists(Lesson(folder).header(), unreadable);
}

}  // namespace

std::string Lesson::title() const {
  const std::string text = read_file(readme());
  const std::string first_line = text.substr(0, text.find('\n'));  // "# Lesson 02: Leaky ReLU"
  return trimmed(first_line.substr(first_line.find(':') + 1));
}

void Lesson::require_solution() const {
  if (fs::exists(solution())) return;
  throw Error(is_external_ ? fmt::format("There is no {}.", shown(solution()))
                           : "This workspace was made without the solutions.");
}

fs::path Lesson::ladder_folder() const {
  return is_external_ ? folder_ / "ladder" : course_folder() / "solutions" / name();
}

bool Lesson::has_hidden_cases() const {
  return is_external_ && fs::exists(fs::symlink_status(hidden_cases()));
}

Lesson Lesson::hidden_part() const {
  if (!has_hidden_cases()) throw Error(fmt::format("Lesson {} has no hidden cases here.", number()));
  Lesson lesson = *this;
  lesson.is_hidden_part_ = true;
  return lesson;
}

std::string Lesson::as_argument() const { return number() + lessons_option(); }

std::vector<fs::path> Lesson::ladder() const {
  std::vector<fs::path> steps;
  std::error_code no_ladder;
  for (const fs::path& file : fs::directory_iterator(ladder_folder(), no_ladder)) {
    if (file.extension() == ".cu") steps.push_back(file);
  }
  std::ranges::sort(steps, {}, [](const fs::path& step) { return std::atoi(step.filename().c_str()); });
  return steps;
}

std::vector<fs::path> Lesson::solutions() const {
  std::vector<fs::path> files = ladder();
  if (fs::exists(solution())) files.insert(files.begin(), solution());
  return files;
}

std::string Lesson::section(std::string_view heading) const {
  for (const Section& section : sections_of(read_file(readme()))) {
    if (section.heading == heading) return section.body;
  }
  return "";
}

std::string Lesson::signature() const {
  const std::string code = without_comments(read_file(header()));
  const size_t begin = code.find("extern \"C\"");
  if (begin == std::string::npos) throw Error(fmt::format("{} does not declare solve.", shown(header())));
  return on_one_line(code.substr(begin, code.find(';', begin) - begin));
}

const Card& Lesson::card() const {
  if (chosen_card_ != nullptr) return *chosen_card_;
  if (*own_card_ == nullptr) *own_card_ = &card_named_in(header());
  return **own_card_;
}

Lesson Lesson::on_card(const std::string& card_name) const {
  Lesson lesson = *this;
  if (!card_name.empty()) lesson.chosen_card_ = &find_card(card_name);
  return lesson;
}

std::string Lesson::card_option() const {
  return chosen_card_ == nullptr ? "" : fmt::format(" --card {}", chosen_card_->name);
}

std::string label_of(const Lesson& lesson) {
  return fmt::format("Lesson {}, {}", lesson.number(), lesson.title());
}

void take_lessons_from(const fs::path& folder) {
  if (!fs::is_directory(folder)) throw Error(fmt::format("There is no folder {}.", shown(folder)));
  std::vector<Lesson> lessons;
  for (const fs::path& path : fs::directory_iterator(fs::canonical(folder))) {
    if (!is_meant_as_lesson(path)) continue;
    if (!is_lesson_name(path.filename()))
      throw Error(fmt::format("{} needs a name such as 40_my_kernel. Rename it, or move it.", shown(path)));
    const Lesson& lesson = lessons.emplace_back(path, true);
    for (const fs::path& file : {lesson.readme(), lesson.header(), lesson.stub(), lesson.stages()}) {
      if (!fs::exists(file)) throw Error(fmt::format("Every lesson needs this file: {}.", shown(file)));
    }
  }
  if (lessons.empty()) {
    throw Error(fmt::format("There are no lessons in {}. {}", shown(folder),
                            is_meant_as_lesson(folder) ? "It is one itself: name the folder that holds it."
                                                       : "`warpschool new DIR/40_name` makes one."));
  }
  sort_by_name(lessons);
  if (const auto twin = std::ranges::adjacent_find(lessons, {}, &Lesson::number); twin != lessons.end()) {
    throw Error(fmt::format("{} and {} have the same number. Rename one.", shown(twin->folder()),
                            shown(std::next(twin)->folder())));
  }
  external_lessons = lessons;
}

std::string lessons_option() {
  if (external_lessons.empty()) return "";
  return " --lessons-from " + shell_quoted(shown(external_lessons.front().folder().parent_path()));
}

bool is_lesson_name(const std::string& name) {
  return name.size() > 3 && name.find_first_not_of("0123456789") == 2 && name[2] == '_' &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
}

std::vector<Lesson> all_lessons() { return external_lessons.empty() ? known_lessons() : external_lessons; }

std::vector<Lesson> known_lessons() {
  // The external lesson keeps its number, so that an assignment still works once the course has grown.
  std::vector<Lesson> lessons = external_lessons;
  for (const Lesson& lesson : course_lessons()) {
    if (std::ranges::count(external_lessons, lesson.number(), &Lesson::number) == 0)
      lessons.push_back(lesson);
  }
  if (lessons.empty())
    throw Error(fmt::format("There are no lessons in {}.", shown(folder_of_course_lessons())));
  sort_by_name(lessons);
  return lessons;
}

Lesson find_lesson(const std::string& word) {
  // The shell completes a folder's name with a slash.
  const fs::path path = word.ends_with('/') ? fs::path(word).parent_path() : fs::path(word);
  const bool is_exercise = path.extension() == ".cu" && path.parent_path().filename() == "exercises";
  std::string names;
  std::vector<Lesson> lessons = known_lessons();
  std::ranges::stable_sort(lessons, std::greater(),
                           &Lesson::is_external);  // Two may differ only in their numbers.
  for (const Lesson& lesson : lessons) {
    if (answers_to(lesson, is_exercise ? path.stem() : path.filename())) return lesson;
    names += "\n  " + lesson.name();
  }
  const char* tip = path.extension() == ".cu" ? " To check a file, name its lesson and add --file." : "";
  throw Error(fmt::format("There is no lesson `{}`.{} The lessons are:{}", word, tip, names));
}

std::vector<Lesson> find_lessons(const std::string& list) {
  std::vector<std::pair<std::string, std::string>> ranges;
  std::istringstream parts(list);
  for (std::string part; std::getline(parts, part, ',');) {
    const size_t dash = part.find('-');
    const std::string last = dash == std::string::npos ? part : part.substr(dash + 1);
    ranges.emplace_back(find_lesson(trimmed(part.substr(0, dash))).name(), find_lesson(trimmed(last)).name());
    if (ranges.back().first > ranges.back().second)
      throw Error(fmt::format("The range {} runs backwards.", part));
  }
  std::vector<Lesson> lessons = known_lessons();
  std::erase_if(lessons, [&](const Lesson& lesson) {
    return std::none_of(ranges.begin(), ranges.end(), [&](const auto& range) {
      return range.first <= lesson.name() && lesson.name() <= range.second;
    });
  });
  return lessons;
}

}  // namespace warpschool
