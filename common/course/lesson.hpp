/// @file
/// The lessons, as the folders under lessons/ describe them.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "course/card.hpp"

namespace warpschool {

/// One folder under lessons/.
class Lesson {
 public:
  /// The lesson in this folder, whose name has the form 02_leaky_relu.
  explicit Lesson(std::filesystem::path folder) : folder_(std::move(folder)) {}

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
  /// Its folder in solutions/, which need not exist.
  [[nodiscard]] std::filesystem::path ladder_folder() const;
  /// The steps in that folder, from the foot of the ladder up.
  [[nodiscard]] std::vector<std::filesystem::path> ladder() const;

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
  const Card* chosen_card_ = nullptr;
};

/// Such as "Lesson 02, Leaky ReLU".
std::string label_of(const Lesson& lesson);

/// Every lesson, in order.
std::vector<Lesson> all_lessons();

/// The lesson that a user means by 2, 02, leaky_relu, 02_leaky_relu, or the path of its folder or exercise.
/// @throws Error, listing the lessons, if there is none.
Lesson find_lesson(const std::string& word);

/// The lessons in a list such as "1-5" or "0,2,7-9", in order and each once.
/// @throws Error if a part of it names none.
std::vector<Lesson> find_lessons(const std::string& list);

}  // namespace warpschool
