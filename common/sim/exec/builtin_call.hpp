/// @file
/// Calls of the functions that no module defines, because a GPU's driver provides them.
#pragma once

#include <cstring>

#include "sim/exec/access.hpp"

namespace warpschool::sim {

/// Adds built-in functions when the library is loaded. Each file that defines some ends with one of these.
struct Builtins {
  /// Adds handlers by the functions' names in PTX.
  Builtins(std::initializer_list<std::pair<const char*, Handler>> handlers);

  /// The handler with this name, or null.
  static Handler find(const std::string& name);
};

/// One lane's call of a built-in function.
class BuiltinCall {
 public:
  /// Takes up the call that the step has come to.
  BuiltinCall(Step& its_step, int its_lane)
      : step(its_step), lane(its_lane), site_(step.path.frame->function->calls[step.instruction->target]) {}

  /// The nth argument, which must have the size of T.
  template <class T = uint64_t>
  [[nodiscard]] T argument(size_t n) const {
    T value{};
    const Region& region = step.path.frame->locals[site_.arguments.at(n)];
    std::memcpy(static_cast<void*>(&value), region.data + lane * region.size,
                std::min(region.size, sizeof value));
    return value;
  }

  /// Sets the result.
  void give(uint64_t result) const;

  /// Stores the lowest bytes of a value where an argument points.
  /// @throws KernelFault
  void store(size_t n, uint64_t value, size_t bytes) const;

  /// Reads a value to print from device memory, and moves the address past it.
  /// @throws KernelFault
  template <class T>
  T read(uint64_t& address) const {
    address = (address + sizeof(T) - 1) / sizeof(T) * sizeof(T);
    const auto [region, offset] = locate(step, lane, address, sizeof(T), Action::load);
    const Taint taint = taint_of_load(step, lane, *region, offset, sizeof(T));
    if (taint != defined) announce_use(step, UndefinedUse::Use::printed, taint, lane);
    T value;
    std::memcpy(&value, region->data + offset, sizeof value);
    address += sizeof(T);
    return value;
  }

  /// Reads a string to print.
  /// @throws KernelFault
  [[nodiscard]] std::string text_at(uint64_t address) const;

  /// Allocates as `malloc` does, and returns the address or 0.
  [[nodiscard]] uint64_t allocate_on_heap(size_t bytes) const;

  /// Frees as `free` does.
  /// @throws KernelFault
  void free_on_heap(uint64_t address) const;

  Step& step;  ///< The instruction that calls.
  int lane;    ///< Whose call this is.

 private:
  const CallSite& site_;
};

}  // namespace warpschool::sim
