/// @file
/// Refused launches, and runtime calls whose failure goes unnoticed.
#include "sim/checkers/checker.hpp"

namespace warpschool::sim {
namespace {

/// Under a test every failed call is a finding. A whole program may expect one and deal with it, so there the
/// finding waits until more work runs, and is dropped if the program first fetches or names the error.
class ApiErrors : public Checker {
 public:
  using Checker::Checker;

  void on_api_error(const ApiError& error) override {
    if (error.is_launch || diagnostics.in_call()) return diagnostics.add(describe(error));
    if (!error.is_out_of_memory && !unnoticed_) unnoticed_ = error;
  }

  void on_error_noticed(int code) override {
    if (unnoticed_ && unnoticed_->code == code) unnoticed_.reset();
  }

  void on_work_begin(const Work& /*work*/) override { report_unnoticed(); }
  void on_exit() override { report_unnoticed(); }

 private:
  void report_unnoticed() {
    if (unnoticed_) diagnostics.add(describe(*unnoticed_));
    unnoticed_.reset();
  }

  [[nodiscard]] report::Finding describe(const ApiError& error) const {
    if (error.is_launch) {
      const char* cure =
          error.name == "cudaErrorLaunchOutOfResources"
              ? "Launch smaller blocks, or write __launch_bounds__(THREADS) before the kernel's name, with "
                "the block's size. The compiler then keeps to the registers that such a block can have, and "
                "spills other values to local memory."
          : error.name == "cudaErrorInvalidClusterSize"
              ? "The grid counts blocks, and must hold whole clusters in each dimension."
          : error.explanation.find("shared memory") != std::string::npos
              ? "Above 48 KiB a kernel must opt in before its launch."
              : "In <<<blocks, threads>>>, the grid comes first.";
      return {
          Kind::invalid_launch,
          fmt::format("launch refused with {}", error.name),
          {note(error.actor.line, error.explanation)},
          fmt::format("The kernel did not run at all. A launch returns no error, so this is silent unless "
                      "cudaGetLastError() is called after it. {}",
                      cure)};
    }
    return {Kind::api_error,
            fmt::format("{} fails with {}", error.actor.call, error.name),
            {note(error.actor.line, error.explanation)},
            "The call did nothing, and says so only in the value that it returns. Check that value after "
            "every runtime call."};
  }

  std::optional<ApiError> unnoticed_;
};

const RegisterChecker<ApiErrors> api_errors;

}  // namespace
}  // namespace warpschool::sim
