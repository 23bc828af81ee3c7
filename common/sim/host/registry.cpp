/// @file
/// Keeps the program's fat binaries, and loads each when it is first needed.
#include "sim/host/registry.hpp"

#include <fstream>
#include <list>
#include <sstream>

#include "report/journal.hpp"
#include "sim/ptx/cubin.hpp"
#include "sim/ptx/fatbin.hpp"

namespace warpschool::sim {
namespace {

/// What nvcc passes for each source file, or for several that were linked together.
struct FatbinWrapper {
  int magic;
  int version;                ///< 2 after a device link.
  const void* fatbin;         ///< After a device link this holds machine code only.
  const void* const* linked;  ///< After a device link: the fat binaries that went into it, up to a null.
};

struct Binary {
  const FatbinWrapper* wrapper = nullptr;
  std::vector<Unit*> units;
  std::vector<std::pair<void**, std::string>> managed;  ///< Host pointers to aim at managed variables.
};

struct Registry {
  std::list<Binary> binaries;
  std::unordered_map<const void*, std::pair<Binary*, std::string>> names;
  std::unordered_map<const Region*, std::vector<uint8_t>> initial_values;  ///< Of variables that have any.
};

Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

Binary& binary_of(void** handle) { return *reinterpret_cast<Binary*>(handle); }

std::string contents_of(const char* file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

std::string_view fatbin_of(const FatbinWrapper& wrapper) {
  const char* file = std::getenv(report::fatbin_variable);
  if (file == nullptr) return ptx::fatbin_at(wrapper.fatbin);
  static const auto* const substitute = new std::string(contents_of(file));
  return *substitute;
}

/// @throws Failure, as a GPU fails a program that was built only for newer ones.
std::string_view ptx_for_card(std::string_view fatbin) {
  const auto [architecture, text] = ptx::find_ptx(fatbin, spec().compute_capability);
  if (architecture <= spec().compute_capability) return text;
  const DeviceSpec* needed = oldest_card_for(architecture);
  if (needed == nullptr) throw Unsupported(fmt::format("code built for compute_{}", architecture));
  throw Failure{
      cudaErrorNoKernelImageForDevice,
      fmt::format("the program was built for compute_{}, and the card `{}` runs nothing past compute_{}. "
                  "The card `{}` runs it",
                  architecture, spec().name, spec().compute_capability, needed->name)};
}

std::vector<std::string_view> texts_of(const FatbinWrapper& wrapper) {
  if (wrapper.version != 2 || std::getenv(report::fatbin_variable) != nullptr)
    return {ptx_for_card(fatbin_of(wrapper))};
  std::vector<std::string_view> texts;
  for (const void* const* part = wrapper.linked; *part != nullptr; ++part) {
    try {
      texts.push_back(ptx_for_card(ptx::fatbin_at(*part)));
    } catch (const ptx::ParseError&) {
      // NVIDIA's device runtime is linked in without readable PTX. A call into it is refused by name.
      if (part[1] == nullptr && texts.empty()) throw;
    }
  }
  return texts;
}

/// A `-G` build needs many more registers than the code that a GPU will get, so its counts are left unknown.
void count_registers(const Binary& binary) {
  if (binary.units.empty() || binary.units.front()->module.is_debug) return;
  const std::string_view fatbin = fatbin_of(*binary.wrapper);
  std::string_view cubin = ptx::find_cubin(fatbin, spec().compute_capability);
  if (cubin.empty()) cubin = ptx::find_cubin(fatbin, binary.units.front()->module.architecture);
  for (const auto& [name, registers] : ptx::register_counts(cubin)) {
    for (const Unit* unit : binary.units) {
      const Symbol* symbol = unit->find(name);
      if (symbol != nullptr && symbol->function != nullptr) symbol->function->machine_registers = registers;
    }
  }
}

void load_binary(Binary& binary) {
  if (const char* file = std::getenv(report::debug_build_variable))
    runtime().program.borrow_shapes(ptx_for_card(ptx::first_fatbin_in(contents_of(file))));
  binary.units = runtime().program.load(texts_of(*binary.wrapper));
  count_registers(binary);
  for (const Unit* unit : binary.units) {
    for (const ptx::Variable& variable : unit->module.variables) {
      if (variable.initializers.empty()) continue;
      const Region* region = unit->find(variable.name)->region;
      registry().initial_values[region].assign(region->data, region->data + region->size);
    }
  }
}

const Symbol* find_symbol(Binary& binary, const std::string& name) {
  if (binary.units.empty()) load_binary(binary);
  for (const Unit* unit : binary.units) {
    if (const Symbol* symbol = unit->find(name)) return symbol;
  }
  return nullptr;
}

const Symbol* symbol_at(const void* host_address) {
  const auto known = registry().names.find(host_address);
  return known == registry().names.end() ? nullptr : find_symbol(*known->second.first, known->second.second);
}

}  // namespace

Function& kernel_at(const void* host_address) {
  Function* named_by_kernel = runtime().program.function_at(reinterpret_cast<uint64_t>(host_address));
  if (named_by_kernel != nullptr && named_by_kernel->syntax->is_kernel)
    return runtime().program.decode(*named_by_kernel);
  const Symbol* symbol = symbol_at(host_address);
  if (symbol == nullptr || symbol->function == nullptr)
    throw Failure{cudaErrorInvalidResourceHandle, "the function is not a kernel"};
  return runtime().program.decode(*symbol->function);
}

Region& variable_at(const void* host_address) {
  const Symbol* symbol = symbol_at(host_address);
  Region* region = symbol != nullptr ? symbol->region
                                     : runtime().device.memory.find(reinterpret_cast<uint64_t>(host_address));
  if (region == nullptr || !region->is_variable ||
      (symbol == nullptr && region->label.space != Space::managed)) {
    throw Failure{cudaErrorInvalidSymbol,
                  "the symbol must be a __device__ or __constant__ variable itself, not a pointer or a name"};
  }
  return *region;
}

void restore_variable(Region& variable) {
  const std::vector<uint8_t>& initial = registry().initial_values[&variable];
  std::fill(std::copy(initial.begin(), initial.end(), variable.data), variable.data + variable.size, 0);
  variable.taints.set(0, variable.size, defined);
}

void** add_binary(void* wrapper) {
  return reinterpret_cast<void**>(
      &registry().binaries.emplace_back(Binary{static_cast<FatbinWrapper*>(wrapper)}));
}

void add_name(void** binary, const void* host_address, const char* name) {
  registry().names[host_address] = {&binary_of(binary), name};
}

void add_managed_variable(void** binary, void** host_pointer, const char* name) {
  binary_of(binary).managed.emplace_back(host_pointer, name);
}

void set_managed_pointers(void** binary) {
  for (const auto& [host_pointer, name] : binary_of(binary).managed) {
    if (const Symbol* symbol = find_symbol(binary_of(binary), name)) *host_pointer = symbol->region->data;
  }
}

}  // namespace warpschool::sim
