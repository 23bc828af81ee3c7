/// @file
/// `docs`: builds the site, and serves it if asked to. docs/site/README.md says how it is made.
#include <fmt/core.h>

#include "cli/command.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/places.hpp"
#include "support/process.hpp"
#include "support/terminal.hpp"

namespace warpschool::cli {
namespace {

class Docs : public Command {
 public:
  void declare(Options& options) override {
    options.flag("--serve", serve_, "Then serve it, to this computer only, until Ctrl-C");
    options.number("--port", port_, 1, 65535, "The port for --serve; 8000 by default");
    options.flag("--strict", strict_, "Fail on any warning, such as a public name with no comment");
    options.value("--only", "PAGES", only_, "Write only these pages, such as index,11_transpose");
  }

  int run() override {
    require_checkout("docs");
    const Outcome outcome = generate();
    if (strict_ && outcome.status == exit_faulty) {
      warn("The strict build failed.");
      return exit_faulty;
    }
    if (!outcome.succeeded()) throw Error("The site did not build.");

    const fs::path site = programs_folder() / "docs/html";
    const std::string first_page = only_.empty() ? "index" : only_.substr(0, only_.find(','));
    print(fmt::format("The site is ready: file://{}/{}.html\n", site.string(), first_page));
    if (serve_) serve(site);
    return exit_passed;
  }

 private:
  /// The launcher writes this script, which starts a Python that has the generator's libraries.
  static std::string python() {
    const fs::path script = course_folder() / ".tools/docs-python/python";
    if (!fs::exists(script)) throw Error("The site's tools are missing. `./warpschool docs` installs them.");
    return script;
  }

  [[nodiscard]] Outcome generate() const {
    Job job{.words = {python(), course_folder() / "docs/site/generator/main.py", programs_folder()},
            .attached = true};
    if (strict_) job.words.emplace_back("--strict");
    if (!only_.empty()) job.words.push_back("--only=" + only_);
    const FileLock lock(programs_folder() / "docs.lock");  // Two builds would write the same folder.
    return warpschool::run(job);
  }

  /// The site is plain files, so the server in Python's standard library will do.
  void serve(const fs::path& site) const {
    print(fmt::format("Serving it at http://127.0.0.1:{}/ until you press Ctrl-C.\n", port_));
    const Outcome outcome =
        warpschool::run({.words = {python(), "-I", "-m", "http.server", "--bind", "127.0.0.1", "--directory",
                                   site, std::to_string(port_)}});
    if (outcome.status != 0)
      throw Error(fmt::format("Cannot serve on port {}. If it is taken, choose another with --port.", port_));
  }

  bool serve_ = false;
  bool strict_ = false;
  std::string only_;
  uint64_t port_ = 8000;
};

const Registration<Docs> registration({95, "docs", "Build the course as a site to read in a browser"});

}  // namespace
}  // namespace warpschool::cli
