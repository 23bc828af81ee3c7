/// @file
/// Opens the checked library, and explains the dynamic linker's complaints.
#include "harness/loader.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>
#include <string_view>
#include <utility>

#include "harness/trial.hpp"
#include "report/journal.hpp"
#include "sim/hooks.h"

namespace warpschool::harness {
namespace {

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  char* text = abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr);
  std::string name = text != nullptr ? text : symbol;
  std::free(text);
  return name;
}

/// The part of CUDA that a C function belongs to, or null. Their names are a prefix and then a capital.
const char* cuda_library_of(std::string_view symbol) {
  static constexpr std::pair<std::string_view, const char*> libraries[] = {
      {"cublas", "cuBLAS"},         {"cudnn", "cuDNN"},
      {"cufft", "cuFFT"},           {"cusparse", "cuSPARSE"},
      {"cusolver", "cuSOLVER"},     {"curand", "cuRAND's host API"},
      {"nvrtc", "NVRTC"},           {"nccl", "NCCL"},
      {"cuda", "the CUDA runtime"}, {"__cuda", "the CUDA runtime"},
      {"cu", "the driver API"},
  };
  for (const auto& [prefix, library] : libraries) {
    if (!symbol.starts_with(prefix) || symbol == prefix) continue;
    if (const char next = symbol[prefix.size()]; 'A' <= next && next <= 'Z') return library;
  }
  return nullptr;
}

}  // namespace

report::Finding missing_symbol(const std::string& symbol, bool on_simulator) {
  const char* library = cuda_library_of(symbol);
  if (library != nullptr && on_simulator) {
    return {report::Kind::unsupported,
            fmt::format("the simulator lacks `{}`, from {}", symbol, library),
            {},
            "This is a limit of the simulator, and says nothing about your code."};
  }
  return {report::Kind::compile_error,
          fmt::format("`{}` is used, but not defined", demangled(symbol)),
          {},
          library != nullptr
              ? fmt::format("It belongs to {}, which an exercise is not linked with.", library)
              : "It is declared, but has no definition with the same name and the same parameters."};
}

void* load_solve(const std::string& library) {
  // Without a slash dlopen would search the system's folders. RTLD_NOW finds a missing symbol here, and not
  // in the middle of a case.
  const std::string path = library.find('/') == std::string::npos ? "./" + library : library;
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    const std::string error = dlerror();
    constexpr std::string_view marker = "undefined symbol: ";
    const size_t at = error.rfind(marker);
    if (at == std::string::npos) give_up("The compiled code could not be loaded: " + error);
    const std::string rest = error.substr(at + marker.size());  // The symbol, and perhaps ", version ...".
    report::record(missing_symbol(rest.substr(0, rest.find(',')), warpsim_present() != 0));
    return nullptr;
  }
  void* solve = dlsym(handle, "solve");
  if (solve == nullptr) {
    report::record(
        {report::Kind::compile_error,
         "there is no `solve` with this lesson's parameters",
         {},
         "The tests call `solve` exactly as the lesson's lesson.hpp declares it. Compare its name and "
         "the types of its parameters with yours."});
  }
  return solve;
}

}  // namespace warpschool::harness
