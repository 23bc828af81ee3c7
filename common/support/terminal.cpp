/// @file
/// The terminal, through ANSI escape codes and termios.
#include "support/terminal.hpp"

#include <fmt/color.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstring>
#include <mutex>

#include "report/text.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/machine.hpp"

namespace warpschool {
namespace {

using namespace std::chrono_literals;

fmt::text_style look_of(Style style) {
  switch (style) {
    case Style::heading: return fmt::emphasis::bold;
    case Style::good: return fmt::emphasis::bold | fg(fmt::terminal_color::green);
    case Style::attention: return fg(fmt::terminal_color::yellow);
    case Style::code: return fg(fmt::terminal_color::cyan);
    case Style::faint: return fmt::emphasis::faint;
  }
  return {};
}

std::atomic<int> output_error = 0;

void write(std::FILE* stream, std::string_view text) {
  const bool is_written =
      std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
  if (!is_written && stream == stdout && errno != EPIPE) output_error = errno;
}

bool can_redraw_errors() { return isatty(STDERR_FILENO) != 0 && variable("TERM") != "dumb"; }

void tick(const std::stop_token& stop, const std::string& what) {
  const bool can_redraw = can_redraw_errors();
  const auto start = std::chrono::steady_clock::now();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleeper;  // Unlike a plain sleep, this wakes when `stop` is requested.
  while (!sleeper.wait_for(lock, stop, can_redraw ? 200ms : 15s, [&] { return stop.stop_requested(); })) {
    const std::string line = fmt::format("{} ({} s)", what, (std::chrono::steady_clock::now() - start) / 1s);
    if (can_redraw) {
      write(stderr, fmt::format("\r{}", line));
    } else {
      warn(line);
    }
  }
  if (can_redraw) write(stderr, "\r\033[K");
}

}  // namespace

std::string styled(std::string_view text, Style style) {
  return report::wants_colour(stdout) ? fmt::format(look_of(style), "{}", text) : std::string(text);
}

void print(std::string_view text) { write(stdout, text); }

void require_complete_output() {
  if (output_error != 0)
    throw Error(fmt::format("Cannot write to standard output: {}.", std::strerror(output_error)));
}

void warn(std::string_view remark) {
  write(stderr, fmt::format("warpschool: {}\n", report::printable(remark)));
}

bool is_interactive() { return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0; }

size_t terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

Activity::Activity(const std::string& what) : ticker_(tick, what) {}

ProgressBar::ProgressBar(std::string what, size_t total) : what_(std::move(what)), total_(total) { draw(); }

ProgressBar::~ProgressBar() {
  if (can_redraw_errors()) write(stderr, "\r\033[K");
}

void ProgressBar::advance() {
  const std::scoped_lock lock(mutex_);
  ++done_;
  if (can_redraw_errors() || 10 * done_ / total_ != 10 * (done_ - 1) / total_) draw();
}

void ProgressBar::draw() const {
  constexpr size_t width = 30;
  std::string count = fmt::format("{} of {}", done_, total_);
  if (done_ >= 5 && done_ < total_) {
    const auto left = (std::chrono::steady_clock::now() - start_) / done_ * (total_ - done_);
    count += fmt::format(", about {} min left", left / 1min + 1);
  }
  if (!can_redraw_errors()) return warn(fmt::format("{}: {}", what_, count));
  write(stderr,
        fmt::format("\r{} [{:<{}}] {}\033[K", what_, std::string(width * done_ / total_, '#'), width, count));
}

Keyboard::Keyboard() {
  tcgetattr(STDIN_FILENO, &before_);
  termios key_by_key = before_;
  key_by_key.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  key_by_key.c_cc[VMIN] = 1;
  key_by_key.c_cc[VTIME] = 0;
  tcsetattr(STDIN_FILENO, TCSANOW, &key_by_key);
}

Keyboard::~Keyboard() { tcsetattr(STDIN_FILENO, TCSANOW, &before_); }

std::optional<char> Keyboard::read_key(int milliseconds) {
  pollfd request{STDIN_FILENO, POLLIN, 0};
  const bool ready = poll(&request, 1, milliseconds) > 0;
  throw_if_interrupted();
  if (!ready) return std::nullopt;
  char key = 0;
  return read(STDIN_FILENO, &key, 1) == 1 ? key : end_of_input;
}

}  // namespace warpschool
