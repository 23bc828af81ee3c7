/// @file
/// How the simulator's card is chosen: by nvcc's flags, by `--card`, and by a lesson.
#include "check/program_words.hpp"
#include "cli/tests/student.hpp"

namespace warpschool::tests {
namespace {

/// The card and the architecture that `sim` takes for these flags, such as "hopper 90a".
std::string choice_for(std::vector<std::string> words, const Card* card = nullptr) {
  words.emplace_back("a.cu");
  const ProgramWords program = sort_program_words(words, card);
  return program.refusal ? "refused" : std::string(program.card->name) + ' ' + program.architecture;
}

TEST_CASE("the card is the oldest that runs what the flags ask for") {
  CHECK(choice_for({}) == "turing 75");
  CHECK(choice_for({"-arch=native"}) == "turing 75");
  CHECK(choice_for({"-arch", "sm_60"}) == "turing 75");
  CHECK(choice_for({"-arch=compute_80", "-code=sm_80"}) == "ampere 80");
  CHECK(choice_for({"--gpu-architecture=sm_89"}) == "hopper 89");
  CHECK(choice_for({"-arch=sm_90"}) == "hopper 90");
  CHECK(choice_for({"-gencode", "arch=compute_90a,code=sm_90a"}) == "hopper 90a");
  CHECK(choice_for({"-arch=sm_100"}) == "refused");
}

TEST_CASE("of several architectures, a card takes the newest that it runs") {
  const std::vector<std::string> flags{"-gencode=arch=compute_100,code=sm_100",
                                       "-gencode=arch=compute_90,code=sm_90",
                                       "-gencode=arch=compute_80,code=sm_80"};
  CHECK(choice_for(flags) == "ampere 80");
  CHECK(choice_for(flags, &find_card("hopper")) == "hopper 90");
  CHECK(choice_for({}, &find_card("hopper")) == "hopper 90a");
}

TEST_CASE_FIXTURE(Student, "a program runs on its card, and fails on an older one as on a GPU") {
  write("which.cu", R"(#include <cstdio>
__global__ void tell(int major) {
#ifdef __CUDA_ARCH__
  printf("%d on %d\n", __CUDA_ARCH__, major);
#endif
}
int main() {
  int major = 0;
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
  tell<<<1, 1>>>(major);
  return cudaDeviceSynchronize();
})");
  environment["WARPSIM_CARD"] = "turing";
  CHECK(type("warpschool sim which.cu -arch=sm_80").out == "800 on 8\n");
  CHECK(type("warpschool sim which.cu -arch=sm_80 --card hopper").out == "800 on 9\n");
  const Reply too_old = type("warpschool sim which.cu -arch=sm_80 --card turing");
  CHECK(too_old.status == 1);
  CHECK(too_old.err == Holding{"cudaErrorNoKernelImageForDevice"});
  check_refused(type("warpschool sim which.cu --card volta"), "Choose turing, ampere or hopper");
}

TEST_CASE_FIXTURE(Student, "a lesson names its card, and --card overrules it") {
  write("answer.cu", Answer{.first = "int sms = 0; cudaDeviceGetAttribute(&sms, "
                                     "cudaDevAttrMultiProcessorCount, 0); if (sms != 108) return;"}
                         .text());
  REQUIRE(
      type(
          R"(mkdir own && cp -r "$COURSE/lessons/02_leaky_relu" own && echo '/// Card: ampere.' >>own/02_leaky_relu/lesson.hpp)")
          .status == 0);
  environment["WARPSCHOOL_LESSONS"] = home() / "own";
  CHECK(type("warpschool try 02 --file answer.cu input=-2 alpha=0.5").status == 0);
  CHECK(type("warpschool try 02 --file answer.cu --card hopper input=-2 alpha=0.5").status == 1);
}

}  // namespace
}  // namespace warpschool::tests
