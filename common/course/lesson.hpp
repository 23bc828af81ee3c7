/// @file
/// The lessons, as the folders under lessons/ describe them.
#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "course/card.hpp"

namespace warpschool {

/// One folder under lessons/, or under the folder that `--lessons-from` names.
class Lesson {
 public:
  /// The lesson in this folder, whose name has the form 02_leaky_relu.
  /// @param folder      Where it is.
  /// @param is_external Whether it is an instructor's own, from outside the course.
  explicit Lesson(std::filesystem::path folder, bool is_external = false)
      : folder_(std::move(folder)), is_external_(is_external) {}

  /// Whether it is an instructor's own, whose tests are compiled when they are needed.
  [[nodiscard]] bool is_external() const { return is_external_; }

  /// Such as "02_leaky_relu".
  [[nodiscard]] std::string name() const { return folder_.filename(); }
  /// Such as "02".
  [[nodiscard]] std::string number() const { return name().substr(0, name().find('_')); }
  /// Such as "Leaky ReLU".
  [[nodiscard]] std::string title() const;

  /// Its folder.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// The lesson's text.
  [[nodiscard]] std::filesystem::path readme() const { return folder_ / "README.md"; }
  /// The hints of all its stages.
  [[nodiscard]] std::filesystem::path hints() const { return folder_ / "hints.md"; }
  /// Its stages, with their marks.
  [[nodiscard]] std::filesystem::path stages() const { return folder_ / "stages.json"; }
  /// The header that declares solve().
  [[nodiscard]] std::filesystem::path header() const { return folder_ / "lesson.hpp"; }
  /// What a student's copy starts as.
  [[nodiscard]] std::filesystem::path stub() const { return folder_ / "exercise.cu"; }
  /// The reference solution, which a workspace may lack.
  [[nodiscard]] std::filesystem::path solution() const { return folder_ / "solution.cu"; }
  /// Throws an Error if it does.
  void require_solution() const;
  /// Its folder in solutions/, or an external lesson's own ladder/. That need not exist.
  [[nodiscard]] std::filesystem::path ladder_folder() const;
  /// The steps in that folder, from the foot of the ladder up.
  [[nodiscard]] std::vector<std::filesystem::path> ladder() const;
  /// The reference solution, if this copy of the course has it, and then those steps.
  [[nodiscard]] std::vector<std::filesystem::path> solutions() const;

  /// The cases of an external lesson that only grading runs. The file need not exist.
  [[nodiscard]] std::filesystem::path hidden_cases() const { return folder_ / "hidden.cpp"; }
  /// Whether it has any.
  [[nodiscard]] bool has_hidden_cases() const;
  /// The same lesson, with its hidden cases in place of the others.
  /// @throws Error if it has none.
  [[nodiscard]] Lesson hidden_part() const;
  /// Whether hidden_part() made it.
  [[nodiscard]] bool is_hidden_part() const { return is_hidden_part_; }

  /// How a command names it: "02", or "40 --lessons-from homework".
  [[nodiscard]] std::string as_argument() const;

  /// The Markdown under one `##` heading of the lesson's text, or "" if there is no such heading.
  [[nodiscard]] std::string section(std::string_view heading) const;
  /// The declaration of solve() on one line, without its semicolon.
  [[nodiscard]] std::string signature() const;

  /// The card that its answers are simulated on: the one that on_card() chose, or else the one that a comment
  /// `Card: NAME` in its header names, or else the default.
  [[nodiscard]] const Card& card() const;
  /// The same lesson on the card of this name. An empty name changes nothing.
  /// @throws Error if there is no such card.
  [[nodiscard]] Lesson on_card(const std::string& card_name) const;
  /// Such as " --card hopper" after on_card(), for a command that is to give the same verdict; otherwise "".
  [[nodiscard]] std::string card_option() const;

 private:
  std::filesystem::path folder_;
  bool is_external_;
  bool is_hidden_part_ = false;
  const Card* chosen_card_ = nullptr;
  /// The header's, once it has been read. The copies of a lesson share it, and threads may ask at once.
  std::shared_ptr<std::atomic<const Card*>> own_card_ = std::make_shared<std::atomic<const Card*>>(nullptr);
};

/// Such as "Lesson 02, Leaky ReLU".
std::string label_of(const Lesson& lesson);

/// Serves the lessons in this folder from now on. Call it before any other thread has started.
/// @param folder It holds a folder for each.
/// @throws Error if there is none, or if one is misnamed or has the number of another.
void take_lessons_from(const std::filesystem::path& folder);

/// What a command must add to be given the same lessons: " --lessons-from homework", or "".
std::string lessons_option();

/// Whether a lesson's folder may have this name: two digits, an underscore and words in lower case.
/// @param name Such as "02_leaky_relu".
bool is_lesson_name(const std::string& name);

/// The lessons that a command takes when none is named, in order: the external ones, or else the course's.
std::vector<Lesson> all_lessons();

/// The lessons that can be named, in order: the external ones, and those of the course whose number is free.
std::vector<Lesson> known_lessons();

/// The lesson that a user means by 2, 02, leaky_relu, 02_leaky_relu, or the path of its folder or exercise.
/// @throws Error, listing the lessons, if there is none.
Lesson find_lesson(const std::string& word);

/// The lessons in a list such as "1-5" or "0,2,7-9", in order and each once.
/// @throws Error if a part of it names none.
std::vector<Lesson> find_lessons(const std::string& list);

}  // namespace warpschool
