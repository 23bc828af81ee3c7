/// @file
/// Ctrl-C as an exception, so that destructors stop child processes and remove scratch files.
#pragma once

namespace warpschool {

/// Thrown once the user or the system has asked the program to stop.
struct Interrupted {
  int signal;  ///< Such as SIGINT.
};

/// From now on SIGINT, SIGTERM, SIGHUP and SIGPIPE are only noted, for throw_if_interrupted() to act on.
void catch_interrupts();

/// Throws Interrupted if such a signal has arrived. Every loop that waits calls this.
void throw_if_interrupted();

}  // namespace warpschool
