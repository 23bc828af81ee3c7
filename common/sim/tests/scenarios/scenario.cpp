/// @file
/// The main() of a file of scenarios: with a name it runs that one, and with none it lists them. It needs
/// nothing of the simulator's, so the scenarios that pass can be tried on a GPU too.
#include "sim/tests/scenarios/scenario.hpp"

#include <string_view>

namespace {

struct Scenario {
  const char* name;
  const char* expected;
  void (*run)();
};

std::vector<Scenario>& scenarios() {
  static std::vector<Scenario> all;
  return all;
}

}  // namespace

bool add_scenario(const char* name, const char* expected, void (*run)()) {
  scenarios().push_back({name, expected, run});
  return true;
}

int main(int argc, char** argv) {
  for (const Scenario& scenario : scenarios()) {
    if (argc == 1) {
      std::printf("%s %s\n", scenario.name, scenario.expected);
    } else if (std::string_view(argv[1]) == scenario.name) {
      scenario.run();
      return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
    }
  }
  return argc == 1 ? 0 : 2;
}
