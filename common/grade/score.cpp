/// @file
/// The rules, in the order in which they apply.
#include "grade/score.hpp"

#include <algorithm>

namespace warpschool {
namespace {

double before_cap(const Grade& grade) {
  return grade.counts_by_numbers() ? grade.for_numbers() - *grade.weights.deduction : grade.for_all();
}

}  // namespace

double Grade::for_cases() const { return weights.cases * share_passed(result.cases); }

const Item* Grade::mark_named(const std::string& name) const {
  const std::vector<Item>& marks = result.status == Status::passed ? result.marks : result.lenient_marks;
  const auto found = std::ranges::find(marks, name, &Item::name);
  return found == marks.end() ? nullptr : &*found;
}

bool Grade::earns_mark(const std::string& name) const {
  const Item* mark = mark_named(name);
  return result.status == Status::passed && mark != nullptr &&
         (mark->passed || (mark->is_early && weights.names_marks));
}

double Grade::for_marks() const {
  double sum = 0;
  for (const auto& [name, points] : weights.marks) {
    if (earns_mark(name)) sum += points;
  }
  return sum;
}

size_t Grade::stages_reached() const {
  if (result.status != Status::passed) return 0;
  Marks marks;
  for (const Item& mark : result.marks) marks[mark.name] = mark.passed;
  std::vector<Stage> stages;
  stages.reserve(weights.stages.size());
  for (const StagePoints& one : weights.stages) stages.push_back(one.stage);
  return warpschool::stages_reached(stages, marks);
}

double Grade::for_stages() const {
  double sum = 0;
  for (size_t reached = stages_reached(); reached > 0; --reached) sum += weights.stages[reached - 1].points;
  return sum;
}

double Grade::for_numbers() const {
  const double share = share_passed(result.lenient_cases);
  return weights.cases * share + (share == 1 ? weights.stages.front().points : 0);
}

bool Grade::counts_by_numbers() const {
  // A lenient run that was made only for the marks may be lucky with a case, but then nothing was forgiven.
  return weights.deduction && has_forgivable_fault(result) && for_numbers() - *weights.deduction > for_all();
}

std::vector<std::string> Grade::banned() const {
  std::vector<std::string> used = weights.bans;
  std::erase_if(used, [&](const std::string& name) {
    return !result.headers.contains(name) && !result.libraries.contains(name);
  });
  return used;
}

std::vector<std::string> Grade::lacking_marks() const {
  std::vector<std::string> lacking = weights.required_marks;
  std::erase_if(lacking, [&](const std::string& name) {
    const Item* mark = mark_named(name);
    return mark != nullptr && (mark->passed || mark->is_early);
  });
  return lacking;
}

bool Grade::is_capped() const {
  return !lacking_marks().empty() && before_cap(*this) > weights.most_without_marks;
}

std::optional<double> Grade::computed_score() const {
  if (!banned().empty()) return 0;
  if (needs_review(result.status)) return std::nullopt;
  return rounded(is_capped() ? weights.most_without_marks : before_cap(*this));
}

bool StudentGrades::is_absent() const { return std::ranges::all_of(grades, &Grade::is_missing); }

std::optional<double> StudentGrades::sum() const {
  double points = 0;
  for (const Grade& grade : grades) {
    const std::optional<double> score = grade.score();
    if (!score) return std::nullopt;
    points += *score;
  }
  return rounded(points);
}

std::optional<double> StudentGrades::total() const {
  if (set_by_hand) return set_by_hand;
  const std::optional<double> points = sum();
  return points ? std::optional(rounded(*points * (100 - percent_off) / 100)) : std::nullopt;
}

double StudentGrades::most() const {
  double points = 0;
  for (const Grade& grade : grades) points += rounded(grade.weights.total());
  return rounded(points);
}

}  // namespace warpschool
