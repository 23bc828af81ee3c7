/// @file
/// A make-believe student, who has a folder of their own and types commands in it.
#pragma once

#include <doctest/doctest.h>

#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "support/files.hpp"

namespace warpschool::tests {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// What a command left behind.
struct Reply {
  int status;       ///< As a shell gives it.
  std::string out;  ///< Standard output.
  std::string err;  ///< Standard error.

  /// Standard output as JSON. The test fails unless that holds one document and nothing else.
  [[nodiscard]] Json json() const;
  /// The one finding in json(). The test fails if there are more or fewer.
  [[nodiscard]] Json finding() const;
};

/// A text to look for: `CHECK(reply.out == Holding{"Passed"})` shows both sides when it fails.
struct Holding {
  std::string part;  ///< What must occur. White space matches any other, so that wrapping does not matter.
};
/// Whether the text holds the part.
bool operator==(const std::string& text, const Holding& holding);
/// For doctest's messages.
std::ostream& operator<<(std::ostream& stream, const Holding& holding);

/// The student's own copy of lesson 02.
inline const std::string own_copy = "exercises/02_leaky_relu.cu";

/// A right answer to lesson 02, in parts that tests can swap. Its kernel takes lines 1 to 4.
struct Answer {
  std::string head = "extern \"C\" void solve(const float* in, float* out, float alpha, int n)";  ///< Line 5.
  std::string first;  ///< Line 6: what solve() does first.
  std::string store = "if (i < n) out[i] = in[i] < 0 ? alpha * in[i] : in[i];";  ///< Line 3.

  /// The whole file.
  [[nodiscard]] std::string text() const;
};

/// Right, but in each whole run of 256 elements a warp takes every eighth.
inline const Answer uncoalesced{
    .store =
        "const int j = (i | 255) < n ? (i & ~255) + i % 32 * 8 + i % 256 / 32 : i; "
        "if (j < n) out[j] = in[j] < 0 ? alpha * in[j] : in[j];"};

/// The fixture. Nothing that it does touches the checkout's exercises or progress, or a real GPU.
class Student {
 public:
  Student();

  /// The student's folder, which is the workspace and the working directory.
  [[nodiscard]] const fs::path& home() const { return home_; }
  /// Writes a file below home().
  void write(const fs::path& file, const std::string& text) const;
  /// Reads a file below home().
  [[nodiscard]] std::string read(const fs::path& file) const;

  /// Runs a line of bash, in which `warpschool` is the program under test, and `await COMMAND` repeats a
  /// command until it succeeds.
  [[nodiscard]] Reply type(const std::string& line) const;
  /// Saves the text as answer.cu and checks it against lesson 02, with `--json`.
  [[nodiscard]] Reply submit(const std::string& text) const;

  /// Variables for every command.
  std::map<std::string, std::string> environment;

 private:
  ScratchFolder scratch_;
  fs::path home_;
};

/// Checks that a command ended with status 2, and said this on standard error.
void check_refused(const Reply& reply, const std::string& message);

/// Checks that a command ended with status 1 and one finding, of this kind, whose message holds these words.
/// @return The line that the finding blames, or 0.
int check_finding(const Reply& reply, const std::string& kind, const std::string& message);

}  // namespace warpschool::tests
