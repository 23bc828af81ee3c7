/// @file
/// `test`: builds and runs the project's own tests. A student's files play no part in them.
#include "cli/command.hpp"
#include "support/config.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/machine.hpp"
#include "support/places.hpp"
#include "support/process.hpp"

namespace warpschool::cli {
namespace {

void build_everything() {
  const FileLock lock(build_lock());
  const Job job{
      .words = {config::cmake, "--build", config::build_dir, "--parallel", std::to_string(job_count())},
      .attached = true};
  if (!run(job).succeeded()) throw Error("The tests did not build.");
}

class Test : public Command {
 public:
  void declare(Options& options) override {
    options.others(for_ctest_,
                   "Any other words go to ctest:\n"
                   "  ./warpschool test -R 02_leaky\n"
                   "  ./warpschool test -L sim");
  }

  int run() override {
    require_checkout("test");
    build_everything();
    Job job{.words = {config::ctest, "--test-dir", config::build_dir, "--label-exclude", "student",
                      "--output-on-failure", "--no-tests=error", "--parallel", std::to_string(job_count())},
            .attached = true};
    job.words.insert(job.words.end(), for_ctest_.begin(), for_ctest_.end());
    return warpschool::run(job).succeeded() ? exit_passed : exit_faulty;
  }

 private:
  std::vector<std::string> for_ctest_;
};

const Registration<Test> registration({100, "test", "Build and run the project's own tests"});

}  // namespace
}  // namespace warpschool::cli
