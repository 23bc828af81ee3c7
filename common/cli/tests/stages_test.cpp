/// @file
/// Stages: how `check`, `hint`, `solution`, `list` and the watch loop lead from one to the next.
#include "course/stages.hpp"

#include "cli/tests/student.hpp"

namespace warpschool::tests {
namespace {

/// A student whose lesson 02 has these tests' own three stages, whatever becomes of the course's.
struct StudentWithStages : Student {
  StudentWithStages() {
    environment["WARPSCHOOL_LESSONS"] = home() / "lessons";
    REQUIRE(type(R"(mkdir lessons && cp -r "$COURSE"/lessons/02_* lessons)").status == 0);
    write_lesson("stages.json", R"([{"name": "correct"},
      {"name": "in-order", "answer": "reference", "marks": [{"name": "coalesced"}]},
      {"name": "vectors", "answer": "2_float4", "marks": [{"name": "wide"}, {"name": "fills-gpu"}]}])");
    write_lesson(
        "README.md",
        "# Lesson 02: Leaky ReLU\n## The task\nA task.\n\n```math\n\\frac12\n```\n\n![A\nfigure](a.svg)\n\n"
        "Its end.\n## Why it works\nA reason.\n"
        "## Stage 2: Lanes in order\nA lecture.\n\n**Goal.** Use whole\nsectors.\n\nA gain.\n"
        "## Stage 3: Four at once\n**Goal.** Load vectors.\n");
    write_lesson("hints.md",
                 "## Hint 1\nBegin.\n## Stage 2, hint 1\nLook at j.\n## Stage 2, hint 2\nUse i.\n"
                 "## Stage 3, hint 1\nCast.\n");
  }

  void write_lesson(const char* file, const std::string& text) const {
    write(fs::path("lessons/02_leaky_relu") / file, text);
  }
  [[nodiscard]] Json listed() const { return type("warpschool list --json").json()[0]; }
};

Json reaching(int count) {
  return {{{"name", "correct"}, {"reached", count >= 1}},
          {{"name", "in-order"}, {"reached", count >= 2}},
          {{"name", "vectors"}, {"reached", count >= 3}}};
}

TEST_CASE_FIXTURE(StudentWithStages,
                  "each command leads on to the next stage, and a failure does not lead back") {
  CHECK(type("warpschool hint 02").out == Holding{"Begin."});
  write(own_copy, uncoalesced.text());
  const Reply first = type("warpschool check 02");
  CHECK(first.status == 0);
  CHECK(first.out == Holding{"Stages reached: 1 of 3"});
  CHECK(first.out ==
        Holding{"[ ] 2. Lanes in order [ ] coalesced 12% of the bytes moved are used goal: at least 90%"});
  CHECK(first.out == Holding{"A reason."});
  CHECK(first.out == Holding{"Next, stage 2: Lanes in order Goal. Use whole sectors. Read first"});
  CHECK(first.out != Holding{"wide"});
  CHECK(type("warpschool list").out == Holding{"passed, stage 1 of 3, 0 of 3 marks; next: Lanes in order"});
  CHECK(type("warpschool").out == Holding{"Next, stage 2"});
  CHECK(type("warpschool hint 02").out == Holding{"stage 2 (Lanes in order): hint 1 of 2 Look at j."});
  CHECK(type("warpschool solution 02").out == Holding{"./warpschool solution 02 --stage 2"});

  write(own_copy, "Not even C++.");
  CHECK(type("warpschool check 02 --json").json()["stages"] == reaching(0));
  CHECK(type("warpschool list").out == Holding{"in progress, had reached stage 1 of 3"});
  CHECK(type("warpschool hint 02").out == Holding{"Use i. There are no more hints."});

  write(own_copy, Answer{}.text());
  const Reply second = type("warpschool check 02");
  CHECK(second.out == Holding{"Next, stage 3: Four at once"});
  CHECK(second.out != Holding{"A reason."});
  CHECK(listed()["stages"] == reaching(2));
  CHECK(type("warpschool solution 02").out != Holding{"float4>"});
  CHECK(type("warpschool solution 02 --stage vectors").out == Holding{"2_float4.cu"});

  CHECK(type("warpschool reset 02 && warpschool hint 02").out == Holding{"Begin."});
}

TEST_CASE_FIXTURE(StudentWithStages, "a mark counts only once the stages before its own are reached") {
  const Json verdict = submit(uncoalesced.text()).json();
  CHECK(verdict["stages"] == reaching(1));
  CHECK(verdict["marks"][2]["earned"] == false);
  CHECK(verdict["marks"][2]["early"] == true);
}

TEST_CASE_FIXTURE(StudentWithStages,
                  "a mark that a grading configuration names counts at any stage, as it always has") {
  write("class/ada/02_leaky_relu.cu", uncoalesced.text());
  const auto score_with = [&](const std::string& marks) {
    write("grading.json", R"({"seed": 1, "lessons": {"02": {"cases": 0, "marks": )" + marks + "}}}");
    return type("warpschool grade class --config grading.json --no-sandbox --json")
        .json()["students"][0]["total"];
  };
  CHECK(score_with("3") == 0);
  CHECK(score_with(R"({"fills-gpu": 2, "wide": 1})") == 2);

  // Another limit makes the stored result void.
  write_lesson("stages.json",
               R"([{"name": "correct"}, {"name": "lax", "marks": [{"name": "coalesced", "limit": 0.1}]}])");
  CHECK(score_with("3") == 3);
}

TEST_CASE_FIXTURE(StudentWithStages, "the watch loop shows the next stage after a pass, and its hints") {
  write(own_copy, uncoalesced.text());
  const Reply reply = type(
      "{ await grep -q 'Save to check' screen; printf h; await grep -q 'Look at j' screen; printf q; } |"
      "script -qefc 'warpschool start 02' screen");
  CHECK(reply.status == 0);
  CHECK(reply.out == Holding{"A task. Its end."});
  CHECK(reply.out == Holding{"Use whole sectors."});
}

TEST_CASE_FIXTURE(StudentWithStages,
                  "progress from before there were stages keeps its pass, hints and marks") {
  write(own_copy, "a\n");
  write("exercises/progress.json", R"({"format": 1, "lessons": {"02_leaky_relu": {"hints_seen": 3, "marks":
    {"coalesced": true, "fills-gpu": true, "full-warps": true, "wide": false}, "passed": "089bdc07b544e7b2", "stub": ""}}})");
  const Json before = listed();
  CHECK(before["state"] == "passed");
  CHECK(before["hints_seen"] == 3);
  CHECK(before["marks"].size() == 4);
  CHECK(before["stages"] == reaching(2));
  CHECK(type("warpschool hint 02; warpschool hint 02 --stage 1").out == Holding{"Cast."});
  CHECK(listed() == before);
}

TEST_CASE_FIXTURE(StudentWithStages, "hints that are asked for at once are each given and counted") {
  std::string hints;
  for (char number = '1'; number <= '8'; ++number) hints += std::string("## Hint ") + number + "\nA hint.\n";
  write_lesson("hints.md", hints);
  CHECK(type("for i in {1..6}; do warpschool hint 02 & done | grep -o 'hint . of' | sort -u | wc -l").out ==
        "6\n");
  CHECK(listed()["hints_seen"] == 6);
}

TEST_CASE_FIXTURE(StudentWithStages, "an unknown stage and a malformed stages.json are refused by name") {
  check_refused(type("warpschool hint 02 --stage 4"), "no stage `4`. Its stages are: 1 correct 2 in-order");
  const auto refuses = [&](const std::string& mark, const char* message) {
    write_lesson("stages.json", R"([{"name": "correct"}, {"name": "fast", "marks": [)" + mark + "]}]");
    check_refused(type("warpschool hint 02"), message);
  };
  refuses(R"({"name": "fast"})", "there is no mark `fast`");
  refuses(R"({"name": "reuse"})", "needs a \"limit\"");
  refuses("", "each stage needs \"marks\"");
  refuses("{", "stages.json is malformed");
}

TEST_CASE("each stage of the course has its task, its hints, its answer and a near miss") {
  for (const Lesson& lesson : all_lessons()) {
    CAPTURE(lesson.name());
    const std::vector<Stage> stages = stages_of(lesson);
    CHECK(stages.size() >= 2);
    for (const Stage& stage : stages) {
      CAPTURE(stage.name);
      CHECK(text_of(lesson, stage).hints.size() >= 2);
      CHECK(fs::exists(stage.answer));
      if (stage.number == 1) continue;
      CHECK_FALSE(text_of(lesson, stage).task.empty());
      CHECK(fs::exists(lesson.folder() / "near_misses" / (stage.name + ".cu")));
    }
  }
}

TEST_CASE("each step of a ladder but the last has its kernel in its own file") {
  for (const Lesson& lesson : all_lessons()) {
    for (const fs::path& step : lesson.ladder()) {
      CAPTURE(step);
      const bool chooses_by_shape = step == lesson.ladder().back() && step.string().ends_with("_by_shape.cu");
      if (!chooses_by_shape) CHECK(read_file(step) == Holding{"__global__"});
    }
  }
}

TEST_CASE("each lesson keeps the marks that a released grading configuration may name") {
  const std::map<std::string, std::vector<std::string>> released = {
      {"00", {"fills-gpu", "one-launch"}},
      {"01", {"fills-gpu", "coalesced", "wide"}},
      {"02", {"fills-gpu", "coalesced", "full-warps", "wide"}},
      {"03", {"coalesced", "read-once", "wide"}},
      {"04", {"coalesced", "fills-gpu", "read-once"}},
      {"05", {"fills-gpu", "full-warps", "few-barriers", "wide", "one-launch"}},
      {"06", {"coalesced", "one-launch", "wide"}},
      {"07", {"coalesced", "read-once", "wide"}},
      {"08", {"read-once", "written-once", "wide", "one-launch"}},
      {"09", {"fills-gpu", "coalesced", "few-atomics", "wide"}},
      {"10", {"read-once", "few-barriers", "wide", "one-launch"}},
      {"11", {"coalesced", "no-bank-conflicts", "read-once"}},
      {"12", {"coalesced", "one-launch", "wide", "read-once"}},
      {"13", {"coalesced", "read-once", "written-once", "wide", "one-launch"}},
      {"14", {"coalesced", "no-bank-conflicts", "wide"}},
      {"15", {"fills-gpu", "coalesced", "read-once", "wide"}},
      {"16", {"fills-gpu", "coalesced", "full-warps", "written-once"}},
      {"17", {"fills-gpu", "full-warps"}},
      {"18", {"coalesced", "one-launch", "no-bank-conflicts"}},
  };
  for (const auto& [number, names] : released) {
    std::string marks = " ";
    for (const report::Goal& goal : goals_of(find_lesson(number)))
      marks += std::string(goal.mark->name) + ' ';
    for (const std::string& name : names) CHECK(number + marks == Holding{name});
  }
}

}  // namespace
}  // namespace warpschool::tests
