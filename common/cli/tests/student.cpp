/// @file
/// Runs the student's commands through bash.
#include "cli/tests/student.hpp"

#include "support/config.hpp"
#include "support/machine.hpp"
#include "support/process.hpp"
#include "support/strings.hpp"

namespace warpschool::tests {

Json Reply::json() const {
  INFO(out, err);
  REQUIRE(Json::accept(out));
  return Json::parse(out);
}

Json Reply::finding() const {
  INFO(out, err);
  REQUIRE(json()["findings"].size() == 1);
  return json()["findings"][0];
}

bool operator==(const std::string& text, const Holding& holding) {
  return contains(on_one_line(text), on_one_line(holding.part));
}

std::ostream& operator<<(std::ostream& stream, const Holding& holding) {
  return stream << "a text holding `" << holding.part << '`';
}

std::string Answer::text() const {
  return "__global__ void leaky(const float* in, float* out, float alpha, int n) {\n"
         "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n  " +
         store + "\n}\n" + head + " {\n  " + first +
         "\n  leaky<<<(n + 255) / 256, 256>>>(in, out, alpha, n);\n}\n";
}

Student::Student() : home_(fs::canonical(scratch_.path()) / "home") {
  fs::create_directories(home_);
  fs::create_directories(scratch_.path() / "tmp");
  environment = {{"PATH", std::string(config::build_dir) + "/bin:" + variable("PATH")},
                 {"WARPSCHOOL_WORKSPACE", home_},
                 {"COURSE", config::source_dir},
                 {"TMPDIR", scratch_.path() / "tmp"},
                 {"XDG_CACHE_HOME", scratch_.path() / "cache"},
                 {"WARPSCHOOL_LARGE_BUDGET", "0"},
                 {"CUDA_VISIBLE_DEVICES", "-1"}};
}

void Student::write(const fs::path& file, const std::string& text) const {
  fs::create_directories((home_ / file).parent_path());
  replace_file(home_ / file, text);
}

std::string Student::read(const fs::path& file) const { return read_file(home_ / file); }

Reply Student::type(const std::string& line) const {
  const std::string script =
      "cd \"$WARPSCHOOL_WORKSPACE\" && exec >../out 2>../err || exit 99\n"
      "await() { until \"$@\" 2>/dev/null; do sleep 0.05; done; }\n" +
      line + "\nexit $?";
  const Outcome outcome = run({.words = {"bash", "-c", script}, .environment = environment, .patience = 600});
  REQUIRE_FALSE(outcome.timed_out);
  return {outcome.status, read("../out"), read("../err")};
}

Reply Student::submit(const std::string& text) const {
  write("answer.cu", text);
  return type("warpschool check 02 --file answer.cu --json");
}

void check_refused(const Reply& reply, const std::string& message) {
  CHECK(reply.status == 2);
  CHECK(reply.err == Holding{message});
}

int check_finding(const Reply& reply, const std::string& kind, const std::string& message) {
  const Json finding = reply.finding();
  INFO(finding.dump());
  CHECK(reply.status == 1);
  CHECK(finding["kind"] == kind);
  CHECK(finding["message"].get<std::string>() == Holding{message});
  return finding["line"].is_null() ? 0 : finding["line"].get<int>();
}

}  // namespace warpschool::tests
