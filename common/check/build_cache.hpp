/// @file
/// Keeps what nvcc built, so that code that has not changed is not compiled again.
#pragma once

#include "support/files.hpp"
#include "support/process.hpp"

namespace warpschool {

/// Runs nvcc, unless the user's cache folder has the product of the same job on the same code. If that folder
/// cannot be used, nvcc simply runs. `grade` clears the environment, so its builds have no such folder.
/// @param job     A run of nvcc, with `-o PRODUCT` among its words.
/// @param product The file that it makes.
/// @param sources The files that it compiles, all as CUDA. It may link nothing else of the user's.
Outcome run_cached(const Job& job, const fs::path& product, const std::vector<fs::path>& sources);

}  // namespace warpschool
