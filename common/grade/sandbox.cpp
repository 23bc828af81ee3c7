/// @file
/// Builds bubblewrap's command line. The sandbox starts empty, and each path in it is named here.
#include "grade/sandbox.hpp"

#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>

#include "check/trial.hpp"
#include "support/files.hpp"
#include "support/machine.hpp"
#include "support/places.hpp"

namespace warpschool {
namespace {

using Words = std::vector<std::string>;

constexpr uint64_t scratch_bytes = uint64_t{192} << 20;  // nvcc's files for Thrust under -G take about half.

/// Whether the sandbox shows a path or covers it. Folders sort first, so the deepest rule wins.
using View = std::map<fs::path, bool>;

/// The folder above a program's bin/, which holds its headers and libraries too. For a program in /bin or
/// ~/bin that would be far too much, so it gets only itself.
fs::path prefix_of(const fs::path& program) {
  const fs::path prefix = fs::canonical(program).parent_path().parent_path();
  const bool holds_home = prefix == "/" || lies_within(variable("HOME"), prefix);
  return holds_home ? program : prefix;
}

View view_for(const Isolation& isolation, const Lesson& lesson) {
  View view;
  for (const fs::path& secret : isolation.secrets) view[fs::weakly_canonical(secret)] = false;
  for (const fs::path& secret : {course_folder(), programs_folder(), lesson.folder().parent_path()})
    view[fs::canonical(secret)] = false;
  for (const fs::path& needed :
       {fs::path("/usr"), fs::path("/etc/alternatives"), fs::path("/etc/ld.so.cache"),
        prefix_of(nvcc_program()), prefix_of(host_compiler()), course_folder() / ".tools/env",
        course_folder() / "common/gpu", course_folder() / "common/check/include", lesson.header(),
        lesson.stub(), lesson.stages(), programs_folder() / "bin/warpschool", programs_folder() / "lib",
        runner_of(lesson, Backend::sim)}) {
    if (fs::exists(needed)) view[fs::canonical(needed)] = true;
  }
  view[fs::weakly_canonical(course_folder() / "common/gpu/tests")] = false;
  return view;
}

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

Words bubblewrap_words(const Isolation& isolation, const Lesson& lesson, const WorkFolder& work) {
  const std::optional<fs::path> bwrap = find_program("bwrap");
  if (!bwrap) throw Error("bubblewrap is not installed: the package has that name in apt and on conda-forge");
  Words words{*bwrap, "--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"};
  append(words,
         {"--proc", "/proc", "--dev", "/dev", "--size", std::to_string(scratch_bytes), "--tmpfs", "/tmp"});
  for (const char* folder : {"/bin", "/lib", "/lib64"}) append(words, {"--ro-bind-try", folder, folder});

  Words read_only{"--remount-ro", "/dev", "--remount-ro", "/proc", "--remount-ro", "/"};
  std::vector<fs::path> visible;
  for (const View::value_type& rule : view_for(isolation, lesson)) {
    const fs::path& path = rule.first;
    const bool is_shown = rule.second;
    const bool shows_through =
        std::ranges::any_of(visible, [&](const fs::path& above) { return lies_within(path, above); });
    if (is_shown) {
      append(words, {"--ro-bind", path, path});
      visible.push_back(path);
    } else if (shows_through && fs::is_directory(path)) {
      append(words, {"--tmpfs", path});
      append(read_only, {"--remount-ro", path});
    } else if (shows_through && fs::exists(path)) {
      append(words, {"--ro-bind", "/dev/null", path});
    }
  }
  append(words, {"--ro-bind", work.folder, work.folder});
  for (const fs::path& output_file : work.output_files) append(words, {"--bind", output_file, output_file});
  append(words, read_only);
  append(words, {"--chdir", work.folder});
  return words;
}

Words words_to_become(const std::string& user) {
  if (geteuid() != 0) throw Error("only root can use --run-as");
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> room{};
  getpwnam_r(user.c_str(), &entry, room.data(), room.size(), &found);
  if (found == nullptr) throw Error(fmt::format("there is no user `{}`", user));
  return {"setpriv",
          fmt::format("--reuid={}", entry.pw_uid),
          fmt::format("--regid={}", entry.pw_gid),
          "--clear-groups",
          "--no-new-privs",
          "--pdeathsig=KILL"};
}

}  // namespace

Words isolating_words(const Isolation& isolation, const Lesson& lesson, const WorkFolder& work) {
  const fs::path compiler = host_compiler();
  Words words{"env",
              "--ignore-environment",
              "--chdir",
              work.folder,
              fmt::format("PATH={}:/usr/local/bin:/usr/bin:/bin", compiler.parent_path().string()),
              "CUDACXX=" + fs::canonical(nvcc_program()).string(),
              "CXX=" + compiler.string(),
              "WARPSCHOOL_LESSONS=" + fs::canonical(lesson.folder().parent_path()).string()};
  // The work folder's parent is a scratch folder, removed even if the process that works there is killed.
  if (!isolation.sandboxed && isolation.user.empty())
    words.push_back("TMPDIR=" + work.folder.parent_path().string());
  if (isolation.sandboxed) append(words, bubblewrap_words(isolation, lesson, work));
  if (!isolation.user.empty()) append(words, words_to_become(isolation.user));
  return words;
}

}  // namespace warpschool
