/// @file
/// Lays out a kernel's parameters and reads mangled names.
#include "sim/exec/function.hpp"

#include "report/symbols.hpp"

namespace warpschool::sim {

std::vector<size_t> parameter_offsets(const ptx::Function& kernel) {
  std::vector<size_t> offsets;
  size_t end = 0;
  for (const ptx::Variable& parameter : kernel.parameters) {
    offsets.push_back((end + parameter.alignment - 1) / parameter.alignment * parameter.alignment);
    end = offsets.back() + parameter.size;
  }
  offsets.push_back(end);
  return offsets;
}

std::string bare_name(const std::string& mangled) {
  // From "void tools::sum<256>(float*)::partial", drop what is in brackets and keep the last word.
  std::string outside;
  int depth = 0;
  for (const char c : report::demangled(mangled)) {
    if (c == '<' || c == '(' || c == '[') ++depth;
    if (depth == 0) outside += c;
    if (c == '>' || c == ')' || c == ']') --depth;
  }
  const std::string word = outside.substr(outside.find_last_of(": ") + 1);
  return word.empty() ? mangled : word;
}

}  // namespace warpschool::sim
