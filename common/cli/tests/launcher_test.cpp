/// @file
/// The launcher's choices, on a checkout with no sources and with stand-ins for the tools, so that
/// nothing is built or installed.
#include <unistd.h>

#include "cli/tests/student.hpp"

namespace warpschool::tests {
namespace {

/// A student whose PATH holds the basic utilities, and only those tools that a test adds.
struct Newcomer : Student {
  Newcomer() {
    REQUIRE(type("mkdir -p bin common/cmake; cp \"$COURSE\"/{warpschool,environment.yml} .;"
                 "cp \"$COURSE\"/common/cmake/*.sh common/cmake;"
                 "ln -s $(type -P bash cat chmod dirname flock grep head ln mkdir mv nproc readlink rm sed "
                 "sort tail tee touch uname) bin")
                .status == 0);
    add_tool("g++", "cat >/dev/null");
    add_tool("nvcc", "echo 'Cuda compilation tools, release 13.0'");
    add_tool("ninja", "");
    // It configures once an installer has run, and builds a program that echoes its arguments.
    add_tool("cmake", R"sh(
case $1 in
  --version) echo 'cmake version 3.25.1' ;;
  --build) echo "$*" >built; echo '[ 50%] Building'; mkdir -p build/bin; echo 'echo "ran $*"' >build/bin/warpschool
           chmod +x build/bin/warpschool ;;
  *) [[ -f installed ]] || { echo doctest >build/missing_packages.txt; exit 1; }
     echo configure >>configured; touch build/build.ninja
     printf '%s\n' "CMAKE_HOME_DIRECTORY:INTERNAL=$PWD" "CMAKE_COMMAND:INTERNAL=$0" \
       "CMAKE_CUDA_COMPILER:FILEPATH=$CUDACXX" >build/CMakeCache.txt ;;
esac)sh");
  }

  void add_tool(const std::string& name, const std::string& script) const {
    write("bin/" + name, "#!/bin/bash\n" + script + "\n");
    fs::permissions(home() / "bin" / name, fs::perms::owner_all);
  }

  /// A Python with pip. What it is asked to do goes into `asked`, and then it runs `on_install` for
  /// conda_install.py.
  void add_python(const std::string& on_install, const std::string& name = "python3") const {
    add_tool(name, R"sh(
case $* in
  *--version) echo 'Python 3.10.12' ;;
  '-m pip install'*) echo "$*" >>asked; mkdir -p "$7" ;;
  *) echo "$*" >>asked; mkdir -p "$2/bin"; touch installed; )sh" +
                       on_install + " ;;\nesac");
  }

  /// Runs a line with none of this machine's variables.
  [[nodiscard]] Reply launch(const std::string& line) const {
    return type("env -i PATH=\"$PWD/bin\" HOME=\"$PWD\" CUDA_HOME=/absent bash -c '" + line + "'");
  }
};

TEST_CASE_FIXTURE(Newcomer,
                  "with everything there it installs nothing, and configures once for many commands") {
  write("installed", "");
  const Reply reply = launch("for i in 1 2 3; do ./warpschool list --json & done; wait");
  CHECK(reply.out == "ran list --json\nran list --json\nran list --json\n");
  CHECK(reply.err == Holding{"Building the course"});
  CHECK(read("configured") == "configure\n");
}

TEST_CASE_FIXTURE(Newcomer, "a missing library alone is installed from conda-forge, inside the checkout") {
  add_tool("micromamba", "echo \"$*\" >installed");
  const Reply reply = launch("./warpschool list");
  CHECK(reply.out == "ran list\n");
  CHECK(reply.err == Holding{"Installing doctest from conda-forge"});
  CHECK(read("installed")
            .ends_with(home().string() + "/.tools/env --override-channels --channel conda-forge doctest\n"));
}

TEST_CASE_FIXTURE(Newcomer, "WARPSCHOOL_CUDA asks conda-forge for that toolkit, though another is there") {
  add_tool("conda", "echo \"$*\" >asked; exit 1");
  check_refused(launch("WARPSCHOOL_CUDA=12 ./warpschool list"), "could not be installed");
  CHECK(read("asked") == Holding{"cuda-version=12 cuda-nvcc"});
}

TEST_CASE_FIXTURE(Newcomer,
                  "with only pip it installs the toolkit, and a compiler only if nvcc refuses ours") {
  fs::rename(home() / "bin/nvcc", home() / "nvcc");
  bool is_refused = false;
  SUBCASE("accepted") { is_refused = false; }
  SUBCASE("refused") { is_refused = true; }
  if (is_refused) write("nvcc", "#!/bin/bash\necho 'release 13.0'; [[ $2 != $HOME/bin/g++ ]]\n");
  add_python("chmod +x nvcc; ln -sf ~/nvcc $2/bin; [[ $* != *gxx* ]] || ln -s ~/bin/g++ $2/bin");
  add_tool("apt-get", "touch apt_ran");

  CHECK(launch("./warpschool list").out == "ran list\n");
  CHECK(read("asked") == Holding{"py-rattler=="});
  CHECK(read("asked") == Holding{"/.tools/env cuda-version=13.0 cuda-nvcc-impl cli11"});
  CHECK((read("asked") == Holding{"gxx"}) == is_refused);
  CHECK_FALSE(fs::exists(home() / "apt_ran"));
}

TEST_CASE_FIXTURE(Newcomer, "an installation that does not help is not tried again and again") {
  add_python("rm installed");
  check_refused(launch("./warpschool list"), "still missing or do not work: doctest");
}

TEST_CASE_FIXTURE(Newcomer, "with neither conda nor pip it asks apt for pip, but never sudo unasked") {
  add_python("true", "uninstalled_python");
  add_tool("apt-get", "[[ $* != *python3-pip ]] || mv bin/uninstalled_python bin/python3");
  add_tool("sudo", "touch sudo_ran");
  const Reply reply = launch("./warpschool list");
  if (geteuid() == 0) {
    CHECK(reply.out == "ran list\n");
  } else {
    check_refused(reply, "sudo apt-get install -y python3-pip");
  }
  CHECK_FALSE(fs::exists(home() / "sudo_ran"));
}

TEST_CASE_FIXTURE(Newcomer, "the tools go outside the checkout on request, or where letter case is ignored") {
  add_python("true");
  fs::path outside = home() / "my tools";
  SUBCASE("on request") { CHECK(launch("WARPSCHOOL_TOOLS_DIR=\"my tools\" ./warpschool").status == 0); }
  SUBCASE("where case is ignored") {
    write("WARPSCHOOL", "Such a file system finds the launcher under this name too.");
    CHECK(launch("./warpschool").status == 0);
    outside = home() / ".cache/warpschool";
  }
  CHECK(read("asked") == Holding{outside.string() + "/env doctest"});
  CHECK(fs::read_symlink(home() / ".tools") == outside);
}

TEST_CASE_FIXTURE(Newcomer, "it keeps the runners that have been used up to date, and builds no others") {
  write("installed", "");
  for (const char* file : {"lessons/01_used/lesson.hpp", "lessons/02_unused/lesson.hpp",
                           "build/runners/01_used_sim", "build/runners/03_removed_sim"})
    write(file, "");
  CHECK(launch("./warpschool list").status == 0);
  CHECK(read("built") == Holding{"--target essentials 01_used_sim --parallel"});
}

TEST_CASE_FIXTURE(Newcomer, "only docs asks for its tools, and for its libraries again when they change") {
  write("installed", "");
  write("docs/site/requirements.txt", "first\n");
  add_python("");
  add_tool("doxygen", "echo 1.9.4");
  CHECK(launch("./warpschool list; ./warpschool docs --help").out == "ran list\nran docs --help\n");
  CHECK_FALSE(fs::exists(home() / "asked"));
  CHECK(launch("./warpschool docs").out == "ran docs\n");
  CHECK(read("asked") == Holding{"docs/site/requirements.txt"});
  CHECK(read("asked") == Holding{"/.tools/docs-env doxygen="});

  CHECK_FALSE(launch("./warpschool docs").err == Holding{"Python libraries"});
  write("docs/site/requirements.txt", "second\n");
  CHECK(launch("./warpschool docs").err == Holding{"Python libraries"});
}

TEST_CASE_FIXTURE(Newcomer, "docs makes do without Doxygen, but needs Python") {
  write("installed", "");
  write("docs/site/requirements.txt", "");
  check_refused(launch("./warpschool docs"), "These are missing: python pip");
  add_python("exit 1");
  CHECK(launch("./warpschool docs").out == "ran docs\n");
}

TEST_CASE_FIXTURE(Newcomer, "with no way to install it prints the line to run") {
  fs::remove(home() / "bin/nvcc");
  const Reply reply = launch("./warpschool list --json");
  check_refused(reply, "micro.mamba.pm/install.sh");
  CHECK(reply.json().contains("error"));
}

}  // namespace
}  // namespace warpschool::tests
