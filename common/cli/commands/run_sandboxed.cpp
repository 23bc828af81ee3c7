/// @file
/// `run-sandboxed`: what `grade` runs inside each sandbox. It is not for people, so `--help` does not list
/// it.
#include "cli/command.hpp"
#include "grade/sandboxed_run.hpp"
#include "report/json.hpp"
#include "support/terminal.hpp"

namespace warpschool::cli {
namespace {

class RunSandboxed : public Command {
 public:
  void declare(Options& options) override {
    options.positional("LESSON", lesson_, "Its answer lies in the working directory");
    options.number("--seed", seed_, 0, UINT64_MAX, "For the tests' data");
    options.number("--megabytes", limits_.megabytes, 512, UINT32_MAX, "The limit on memory");
    options.number("--processes", limits_.processes, 1, UINT32_MAX, "The limit on processes");
    options.card(card_);
    options.flag("--lenient", is_lenient_, "Ask only whether the numbers are right");
  }

  int run() override {
    print(report::dump(run_sandboxed(find_lesson(lesson_).on_card(card_), seed_, limits_, is_lenient_)));
    return exit_passed;
  }

 private:
  std::string lesson_;
  std::string card_;
  uint64_t seed_ = 0;
  Limits limits_;
  bool is_lenient_ = false;
};

const Registration<RunSandboxed> registration({1000, "run-sandboxed", ""});

}  // namespace
}  // namespace warpschool::cli
