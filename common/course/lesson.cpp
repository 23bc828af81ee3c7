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

}  // namespace

std::string Lesson::title() const {
  const std::string text = read_file(readme());
  const std::string first_line = text.substr(0, text.find('\n'));  // "# Lesson 02: Leaky ReLU"
  return trimmed(first_line.substr(first_line.find(':') + 1));
}

void Lesson::require_solution() const {
  if (!fs::exists(solution())) throw Error("This workspace was made without the solutions.");
}

fs::path Lesson::ladder_folder() const { return course_folder() / "solutions" / name(); }

std::vector<fs::path> Lesson::ladder() const {
  std::vector<fs::path> steps;
  std::error_code no_ladder;
  for (const fs::path& file : fs::directory_iterator(ladder_folder(), no_ladder)) {
    if (file.extension() == ".cu") steps.push_back(file);
  }
  std::ranges::sort(steps, {}, [](const fs::path& step) { return std::atoi(step.filename().c_str()); });
  return steps;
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
  constexpr std::string_view opening = "/// Card: ";
  for (const std::string& line : lines_of(read_file(header()))) {
    if (line.starts_with(opening))
      return find_card(trimmed(line.substr(opening.size(), line.find('.') - opening.size())));
  }
  return default_card;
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

std::vector<Lesson> all_lessons() {
  const std::string chosen = variable("WARPSCHOOL_LESSONS");
  const fs::path lessons = chosen.empty() ? course_folder() / "lessons" : fs::absolute(chosen);
  std::vector<fs::path> folders;
  for (const fs::path& folder : fs::directory_iterator(lessons)) {
    if (fs::exists(Lesson(folder).stub())) folders.push_back(folder);
  }
  if (folders.empty()) throw Error(fmt::format("There are no lessons in {}.", shown(lessons)));
  std::sort(folders.begin(), folders.end());
  return {folders.begin(), folders.end()};
}

Lesson find_lesson(const std::string& word) {
  // The shell completes a folder's name with a slash.
  const fs::path path = word.ends_with('/') ? fs::path(word).parent_path() : fs::path(word);
  const bool is_exercise = path.extension() == ".cu" && path.parent_path().filename() == "exercises";
  std::string names;
  for (const Lesson& lesson : all_lessons()) {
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
  std::vector<Lesson> lessons = all_lessons();
  std::erase_if(lessons, [&](const Lesson& lesson) {
    return std::none_of(ranges.begin(), ranges.end(), [&](const auto& range) {
      return range.first <= lesson.name() && lesson.name() <= range.second;
    });
  });
  return lessons;
}

}  // namespace warpschool
