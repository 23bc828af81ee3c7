/// @file
/// The program that the launcher hands over to. Turns errors and Ctrl-C into exit statuses.
#include <algorithm>
#include <csignal>
#include <new>
#include <system_error>

#include "cli/command.hpp"
#include "cli/output/documents.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/terminal.hpp"

namespace {

/// The standard library's own words for a failed allocation, or a thread that cannot start, help nobody.
const char* message_for(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return "This machine has too little memory.";
  const auto* of_system = dynamic_cast<const std::system_error*>(&error);
  if (of_system != nullptr && of_system->code() == std::errc::resource_unavailable_try_again)
    return "This machine has too little memory, or allows too few processes, to start a thread.";
  return error.what();
}

}  // namespace

int main(int argc, char** argv) {
  using namespace warpschool;
  using namespace warpschool::cli;
  const std::vector<std::string> words(argv + 1, argv + argc);
  catch_interrupts();
  try {
    const int status = run_command_line(words);
    require_complete_output();
    return status;
  } catch (const Interrupted& interrupted) {
    // Everything is tidy by now. Dying of the signal tells a calling script to stop as well.
    std::signal(interrupted.signal, SIG_DFL);
    std::raise(interrupted.signal);
  } catch (const std::exception& error) {
    const char* message = message_for(error);
    warn(message);
    const auto dashes = std::find(words.begin(), words.end(), "--");
    if (std::find(words.begin(), dashes, "--json") != dashes) print(error_document(message));
  }
  return exit_no_verdict;
}
