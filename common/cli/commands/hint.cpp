/// @file
/// `hint`: the next hint for a lesson.
#include "cli/command.hpp"
#include "cli/course/workspace.hpp"
#include "cli/error.hpp"
#include "cli/views.hpp"

namespace warpschool::cli {
namespace {

class Hint : public Command {
 public:
  void declare(Options& options) override {
    options.positional("LESSON", lesson_, "The lesson; by default the first that you have not passed");
  }

  int run() override {
    show_next_hint(named_or_current(lesson_));
    return exit_passed;
  }

 private:
  std::string lesson_;
};

const Registration<Hint> registration({50, "hint", "Show the next hint, gentlest first"});

}  // namespace
}  // namespace warpschool::cli
