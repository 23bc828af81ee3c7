/// @file
/// What this computer has: programs, cores and memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace warpschool {

/// The value of an environment variable, or "" if it is not set.
std::string variable(const char* name);

/// The positive whole number in an environment variable, or nothing if it is not set.
/// @param name The variable.
/// @param unit What it counts, such as "seconds", for the Error if it holds anything else.
std::optional<int> number_in_variable(const char* name, const char* unit);

/// Finds a program as a shell would: by PATH, unless the name holds a slash.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// How many cores this process may use.
int usable_cores();

/// How many bytes of memory new work can have, within the limit of the container if there is one.
uint64_t available_memory();

/// How many compilers to run at once: one for each core, as long as each can have a gigabyte.
size_t job_count();

}  // namespace warpschool
