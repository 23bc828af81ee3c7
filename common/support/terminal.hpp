/// @file
/// Printing, colour, a sign of life during long work, and single key presses.
#pragma once

#include <termios.h>

#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

namespace warpschool {

/// What a piece of text is for.
enum class Style { heading, good, attention, code, faint };

/// The text in that style if standard output takes colour, and otherwise as it is.
std::string styled(std::string_view text, Style style);

/// Writes to standard output at once.
void print(std::string_view text);

/// Throws an Error if anything that was printed did not arrive, unless the reader had stopped reading.
void require_complete_output();

/// Writes one remark to standard error, after the program's name.
void warn(std::string_view remark);

/// Whether a person can both see the output and type.
bool is_interactive();

/// How many columns the terminal on standard output has, or 0 if there is none.
size_t terminal_width();

/// Shows on standard error, while it lives, that work is going on. In a terminal that is one line, which
/// counts the seconds and is then wiped; elsewhere it is a remark now and then during long work.
class Activity {
 public:
  /// @param what Such as "Compiling and checking".
  explicit Activity(const std::string& what);

 private:
  std::jthread ticker_;
};

/// Shows on standard error how much of some work is done: as a bar in a terminal, and elsewhere as a remark
/// for each tenth.
class ProgressBar {
 public:
  /// @param what  Such as "Grading".
  /// @param total How many pieces of work there are.
  ProgressBar(std::string what, size_t total);
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  /// Counts one piece as done. Any thread may call it.
  void advance();

 private:
  void draw() const;

  std::string what_;
  size_t total_;
  size_t done_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
};

/// Delivers key presses at once and without an echo, while it lives.
class Keyboard {
 public:
  Keyboard();
  ~Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;

  /// What read_key() gives for Ctrl-D, and when the terminal has gone.
  static constexpr char end_of_input = 4;

  /// Waits this long for a key.
  std::optional<char> read_key(int milliseconds);

 private:
  termios before_{};
};

}  // namespace warpschool
