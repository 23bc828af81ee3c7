/// @file
/// The program that the launcher hands over to. Turns errors and Ctrl-C into exit statuses.
#include <algorithm>
#include <csignal>

#include "cli/command.hpp"
#include "cli/documents.hpp"
#include "cli/error.hpp"
#include "cli/system/interrupt.hpp"
#include "cli/system/terminal.hpp"

int main(int argc, char** argv) {
  using namespace warpschool::cli;
  const std::vector<std::string> words(argv + 1, argv + argc);
  catch_interrupts();
  try {
    return run_command_line(words);
  } catch (const Interrupted& interrupted) {
    // Everything is tidy by now. Dying of the signal tells a calling script to stop as well.
    std::signal(interrupted.signal, SIG_DFL);
    std::raise(interrupted.signal);
  } catch (const std::exception& error) {
    warn(error.what());
    const auto dashes = std::find(words.begin(), words.end(), "--");
    if (std::find(words.begin(), dashes, "--json") != dashes) print(error_document(error.what()));
  }
  return exit_no_verdict;
}
