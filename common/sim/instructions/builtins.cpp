/// @file
/// printf, assert, malloc and free in device code. Each runs for one lane after another.
#include "sim/instructions/builtins.hpp"

#include <fmt/format.h>

#include "sim/exec/access.hpp"
#include "sim/exec/undefined.hpp"

namespace warpschool::sim {
namespace {

/// One lane's call of a built-in.
class Call {
 public:
  Call(Step& step, int lane)
      : step_(step), lane_(lane), site_(step.path.frame->function->calls[step.instruction->target]) {}

  [[nodiscard]] uint64_t argument(size_t n) const {
    uint64_t value = 0;
    const Region& region = step_.path.frame->locals[site_.arguments.at(n)];
    std::memcpy(&value, region.data + lane_ * region.size, std::min(region.size, sizeof value));
    return value;
  }

  void give(uint64_t result) const {
    if (site_.results.empty()) return;
    Region& region = step_.path.frame->locals[site_.results[0]];
    std::memcpy(region.data + lane_ * region.size, &result, std::min(region.size, sizeof result));
    region.taints.set(lane_ * region.size, region.size, defined);
  }

  /// Reads a value to print from device memory, and moves the address past it.
  template <class T>
  T read(uint64_t& address) const {
    address = (address + sizeof(T) - 1) / sizeof(T) * sizeof(T);
    const auto [region, offset] = locate(step_, lane_, address, sizeof(T), Action::load);
    const Taint taint = taint_of_load(step_, lane_, *region, offset, sizeof(T));
    if (taint != defined) announce_use(step_, UndefinedUse::Use::printed, taint, lane_);
    T value;
    std::memcpy(&value, region->data + offset, sizeof value);
    address += sizeof(T);
    return value;
  }

  [[nodiscard]] std::string text_at(uint64_t address) const {
    std::string text;
    while (const char c = read<char>(address)) text += c;
    return text;
  }

 private:
  Step& step_;
  int lane_;
  const CallSite& site_;
};

template <class T>
std::string formatted(const std::string& conversion, T value) {
  std::string text(std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

/// Formats the next argument. `flags` is what stands between the `%` and the conversion's letter.
std::string convert(const Call& call, std::string flags, char letter, uint64_t& arguments) {
  for (size_t star = flags.find('*'); star != std::string::npos; star = flags.find('*')) {
    flags.replace(star, 1, std::to_string(call.read<int>(arguments)));
  }
  const bool is_long = std::erase(flags, 'l') != 0;
  const auto is_among = [&](std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
  };
  std::string conversion = "%" + flags + letter;
  if (is_among("diouxX") && is_long)
    return formatted("%" + flags + "ll" + letter, call.read<long long>(arguments));
  if (is_among("diouxXc")) return formatted(conversion, call.read<int>(arguments));
  if (is_among("aAeEfFgG")) return formatted(conversion, call.read<double>(arguments));
  if (letter == 'p') return formatted(conversion, call.read<void*>(arguments));
  if (letter != 's') return conversion;
  const auto text = call.read<uint64_t>(arguments);
  return formatted(conversion, text == 0 ? "(null)" : call.text_at(text).c_str());
}

void print(Step& step) {
  for_each_lane(step.lanes, [&](int lane) {
    const Call call(step, lane);
    const std::string format = call.text_at(call.argument(0));
    uint64_t arguments = call.argument(1);
    std::string text;
    int conversions = 0;
    for (size_t i = 0; i < format.size(); ++i) {
      const size_t letter =
          format[i] == '%' ? format.find_first_not_of("-+ #0123456789.*hl", i + 1) : std::string::npos;
      if (letter == std::string::npos) {
        text += format[i];
        continue;
      }
      text += format[letter] == '%'
                  ? "%"
                  : convert(call, format.substr(i + 1, letter - i - 1), format[letter], arguments);
      conversions += format[letter] != '%' && format[letter] != 'z';  // A GPU prints `%zu` as it stands.
      i = letter;
    }
    Device& device = step.executor.device();
    if (device.printf_output != nullptr) {
      std::fwrite(text.data(), 1, text.size(), device.printf_output);
    } else {
      device.held_output += text;
    }
    device.instructions += format.size();  // So that a flood of output soon spends the budget.
    call.give(conversions);
  });
}

void fail_assertion(Step& step) {
  const Call call(step, first_lane(step.lanes));
  step.stop(Stop::Reason::assertion, call.text_at(call.argument(0)));
}

void allocate(Step& step) {
  Device& device = step.executor.device();
  for_each_lane(step.lanes, [&](int lane) {
    const Call call(step, lane);
    Heap& heap = device.heap;
    heap.is_set_up = true;
    const size_t bytes = call.argument(0);
    const bool fits = bytes < heap.capacity - heap.used;
    Region* region = fits ? device.memory.allocate({.allocated_at = step.place().line}, bytes) : nullptr;
    if (region == nullptr) return call.give(0);
    region->is_from_heap = true;
    heap.used += bytes;
    device.announce(&Observer::on_allocate, *region);
    call.give(region->address);
  });
}

void release(Step& step) {
  Device& device = step.executor.device();
  for_each_lane(step.lanes, [&](int lane) {
    const uint64_t address = Call(step, lane).argument(0);
    if (address == 0) return;
    Region& region = *locate(step, lane, address, 1, Action::store).first;
    if (!region.is_from_heap || region.address != address) {
      step.stop(Stop::Reason::trap, fmt::format("frees {:#x}, which malloc did not return", address));
    }
    device.heap.used -= region.size;
    device.release(region, Actor::in(step.place(), lane));
  });
}

}  // namespace

Handler builtin_named(const std::string& name) {
  if (name == "vprintf") return print;
  if (name == "__assertfail") return fail_assertion;
  if (name == "malloc") return allocate;
  return name == "free" ? release : nullptr;
}

}  // namespace warpschool::sim
