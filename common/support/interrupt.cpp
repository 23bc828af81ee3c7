/// @file
/// Notes signals in a flag.
#include "support/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace warpschool {
namespace {

std::atomic<int> received_signal = 0;

void note_signal(int signal) { received_signal = signal; }

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    // A signal that the caller chose to ignore, as nohup does, stays ignored.
    if (std::signal(signal, note_signal) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  // A write past `ulimit -f` then fails like any other. An ignored signal would be ignored by children too.
  std::signal(SIGXFSZ, [](int) {});
}

void throw_if_interrupted() {
  if (received_signal != 0) throw Interrupted{received_signal};
}

}  // namespace warpschool
