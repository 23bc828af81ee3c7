/// @file
/// The private calls with which nvcc's generated code announces its device code before `main` starts.
#include "sim/host/registry.hpp"

namespace warpschool::sim {

// NOLINTBEGIN(bugprone-reserved-identifier): nvcc chose these names.
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  const std::lock_guard lock(runtime_lock());
  return add_binary(wrapper);
}

void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}

void __cudaUnregisterFatBinary(void** /*handle*/) {}

void __cudaRegisterFunction(void** handle, const char* host_function, char*, const char* name, int, uint3*,
                            uint3*, dim3*, dim3*, int*) {
  const std::lock_guard lock(runtime_lock());
  add_name(handle, host_function, name);
}

void __cudaRegisterVar(void** handle, char* host_variable, char*, const char* name, int, size_t, int, int) {
  const std::lock_guard lock(runtime_lock());
  add_name(handle, host_variable, name);
}

void __cudaRegisterManagedVar(void** handle, void** host_pointer, char*, const char* name, int, size_t, int,
                              int) {
  add_managed_variable(handle, host_pointer, name);
}

/// Called before host code first touches a `__managed__` variable.
char __cudaInitModule(void** handle) {
  api("a __managed__ variable", [&](const Actor&) { set_managed_pointers(handle); });
  return 1;
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace warpschool::sim
