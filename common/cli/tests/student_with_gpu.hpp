/// @file
/// The fixture for tests that need the command line to believe in a GPU.
#pragma once

#include "cli/tests/student.hpp"
#include "support/config.hpp"

namespace warpschool::tests {

/// A student whose "GPU" is a fake driver, with the simulator loaded in place of NVIDIA's runtime.
struct StudentWithGpu : Student {
  StudentWithGpu() {
    fs::create_symlink(fs::path(config::build_dir) / "lib/libwarpsim.so",
                       home() / ("libcudart.so." + std::to_string(config::cuda_major)));
    environment["LD_LIBRARY_PATH"] = FAKE_DRIVER_DIR ":" + home().string();
    environment["PATH"].insert(0, environment["COURSE"] + "/common/cli/tests/fake_gpu:");
  }
};

}  // namespace warpschool::tests
