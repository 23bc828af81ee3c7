/// @file
/// `build-library`: compiles a file for the Python package, and says how a process can load the result. It is
/// not for people, so `--help` does not list it.
#include <fmt/core.h>

#include "check/program_run.hpp"
#include "check/source_text.hpp"
#include "cli/command.hpp"
#include "cli/output/python_documents.hpp"
#include "support/config.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/gpu_detection.hpp"
#include "support/places.hpp"
#include "support/terminal.hpp"

namespace warpschool::cli {
namespace {

class BuildLibrary : public Command {
 public:
  void declare(Options& options) override {
    options.value("--folder", "DIR", folder_, "An empty folder for the library");
    options.flag("--gpu", for_gpu_, "Build for the GPU, and not for the simulator");
    options.card(card_);
    options.others(words_, "The source files and nvcc's flags, as for `sim`.");
  }

  int run() override {
    if (!fs::is_directory(folder_)) throw Error("--folder must name a folder that exists.");
    if (for_gpu_ && !gpu().usable()) throw Error(fmt::format("No GPU can be used: {}.", gpu().problem));
    const ProgramWords program = sort_program_words(words_, card_.empty() ? nullptr : &find_card(card_));
    print(library_document(build(program), runtime(), environment(*program.card)));
    return exit_passed;
  }

 private:
  [[nodiscard]] Build build(const ProgramWords& program) const {
    for (const fs::path& source : program.sources) {
      if (auto finding = unreadable_source(source, read_file(source))) return {.failure = std::move(finding)};
    }
    if (program.refusal && !for_gpu_) return {.failure = program.refusal};
    return build_shared_library(program, for_gpu_ ? gpu().architecture : 0, full_path(folder_));
  }

  [[nodiscard]] std::string runtime() const {
    return for_gpu_ ? fmt::format("libcudart.so.{}", config::cuda_major) : "libwarpsim.so";
  }

  [[nodiscard]] std::map<std::string, std::string> environment(const Card& card) const {
    if (for_gpu_) return {{"LD_LIBRARY_PATH", path_to_cuda_runtime()}};
    std::map<std::string, std::string> variables = simulator_environment(card);
    // The simulator stands in for some functions of the C library, so it must be loaded before that.
    variables["LD_PRELOAD"] = runtime();
    return variables;
  }

  std::string folder_;
  bool for_gpu_ = false;
  std::string card_;
  std::vector<std::string> words_;
};

const Registration<BuildLibrary> registration({1010, "build-library", ""});

}  // namespace
}  // namespace warpschool::cli
