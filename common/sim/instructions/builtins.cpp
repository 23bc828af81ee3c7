/// @file
/// printf, assert, malloc and free in device code. Each runs for one lane after another.
#include "sim/instructions/builtins.hpp"

#include "sim/exec/builtin_call.hpp"

namespace warpschool::sim {
namespace {

template <class T>
std::string formatted(const std::string& conversion, T value) {
  std::string text(std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

/// Formats the next argument. `flags` is what stands between the `%` and the conversion's letter.
std::string convert(const BuiltinCall& call, std::string flags, char letter, uint64_t& arguments) {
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
    const BuiltinCall call(step, lane);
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
  const BuiltinCall call(step, first_lane(step.lanes));
  step.stop(Stop::Reason::assertion, call.text_at(call.argument(0)));
}

void allocate(Step& step) {
  for_each_lane(step.lanes, [&](int lane) {
    const BuiltinCall call(step, lane);
    call.give(call.allocate_on_heap(call.argument(0)));
  });
}

void release(Step& step) {
  for_each_lane(step.lanes, [&](int lane) {
    const BuiltinCall call(step, lane);
    call.free_on_heap(call.argument(0));
  });
}

const Builtins c_library_builtins = {
    {"vprintf", print}, {"__assertfail", fail_assertion}, {"malloc", allocate}, {"free", release}};

}  // namespace

Handler builtin_named(const std::string& name) {
  // `--default-stream per-thread` adds this suffix, and changes nothing for a kernel's own launches.
  return Builtins::find(name.ends_with("_ptsz") ? name.substr(0, name.rfind('_')) : name);
}

}  // namespace warpschool::sim
