/// @file
/// Loads modules: gives their names meanings and their variables initial values.
#include "sim/exec/program.hpp"

#include "sim/exec/function_builder.hpp"

namespace warpschool::sim {
namespace {

uint64_t value_of(const ptx::Initializer& element, const ptx::Variable& variable, const Unit& unit) {
  if (element.value.form != ptx::Operand::Form::name) return bits_of_number(element.value, variable.type);
  // A table of virtual functions may name one that is never defined, and never called.
  const Symbol* symbol = unit.find(element.value.name);
  const uint64_t address = (symbol != nullptr ? symbol->address : 0) + element.value.bits;
  return element.byte_mask == 0 ? address : address >> std::countr_zero(element.byte_mask);
}

void initialize_variables(const Unit& unit) {
  for (const ptx::Variable& variable : unit.module.variables) {
    if (variable.initializers.empty()) continue;
    uint8_t* next = unit.find(variable.name)->region->data;
    for (const ptx::Initializer& element : variable.initializers) {
      const uint64_t value = value_of(element, variable, unit);
      std::memcpy(next, &value, std::min(variable.element_size, sizeof value));
      next += variable.element_size;
    }
  }
}

}  // namespace

const Symbol* Unit::find(const std::string& name) const {
  for (const Symbols* table : {&symbols, static_cast<const Symbols*>(linked)}) {
    if (const auto found = table->find(name); found != table->end()) return &found->second;
  }
  return nullptr;
}

std::vector<Unit*> Program::load(const std::vector<std::string_view>& texts) {
  Symbols& linked = linked_symbols_.emplace_back();
  std::vector<Unit*> loaded;
  for (const std::string_view text : texts) {
    Unit& unit = units_.emplace_back(Unit{.module = ptx::parse_module(text), .linked = &linked});
    if (unit.module.architecture > device_.spec.compute_capability) {
      throw Unsupported("code built for compute_" + std::to_string(unit.module.architecture));
    }
    for (const auto& [number, path] : unit.module.files) {
      if (is_users_file(path)) unit.user_files[number] = path;
    }
    unit.arrays = ptx::declared_arrays(unit.module);
    define_symbols(unit);
    loaded.push_back(&unit);
  }
  for (const Unit* unit : loaded) initialize_variables(*unit);
  return loaded;
}

void Program::borrow_shapes(std::string_view debug_text) {
  borrowed_arrays_ = ptx::declared_arrays(ptx::parse_module(debug_text));
}

void Program::define_symbols(Unit& unit) {
  for (const ptx::Variable& variable : unit.module.variables) {
    if (variable.is_extern && (variable.space != "shared" || variable.size != 0)) continue;
    Symbols& table = variable.is_visible ? *unit.linked : unit.symbols;
    if (!table.contains(variable.name)) table[variable.name] = define(unit, variable);
  }
  for (const ptx::Function& syntax : unit.module.functions) {
    Function& function = functions_.emplace_back(Function{&unit, &syntax, functions_.size()});
    Symbols& table = syntax.is_visible ? *unit.linked : unit.symbols;
    table.try_emplace(syntax.name,
                      Symbol{.address = function_window + function.number, .function = &function});
  }
}

Symbol Program::define(const Unit& unit, const ptx::Variable& variable) {
  Label label{.name = bare_name(variable.name), .end = variable.size};
  const ptx::DeclaredArrays& arrays = unit.module.is_debug ? unit.arrays : borrowed_arrays_;
  const auto declared = arrays.find({variable.name});
  if (declared != arrays.end() && declared->second.size() == variable.size) {
    label.element_size = declared->second.element_size;
    label.extents = declared->second.extents;
  }
  if (variable.space == "shared") {
    label.space = Space::shared;
    label.is_dynamic = variable.is_extern;
    const size_t slot = label.is_dynamic ? dynamic_shared_slot : shared_variables_.size();
    if (slot == slot_count)
      throw Unsupported("more than " + std::to_string(slot_count) + " shared variables");
    if (!label.is_dynamic) shared_variables_.push_back(label);
    return {.address = slot_offset(slot), .shared_slot = slot};
  }

  label.space = variable.is_managed         ? Space::managed
                : variable.space == "const" ? Space::constant
                                            : Space::global;
  Region* region = device_.memory.allocate(label, variable.size);
  if (region == nullptr) throw Unsupported("variables larger than the simulated card's memory");
  if (variable.is_managed) managed_variables_.push_back(region);
  region->is_variable = true;
  region->set_taint(0, region->size, defined);
  return {.address = region->address, .region = region};
}

Function& Program::decode(Function& function) {
  if (function.code.empty()) FunctionBuilder(*this, function).build();
  return function;
}

Function* Program::function_at(uint64_t address) {
  return address - function_window < functions_.size() ? &functions_[address - function_window] : nullptr;
}

const Label* Program::shared_variable(size_t slot) const {
  return slot != 0 && slot < shared_variables_.size() ? &shared_variables_[slot] : nullptr;
}

size_t Program::static_shared_bytes(Function& kernel) {
  std::set<size_t> slots;
  std::set<Function*> seen{&kernel};
  for (std::vector<Function*> pending{&kernel}; !pending.empty();) {
    const Function& function = decode(*pending.back());
    pending.pop_back();
    slots.insert(function.shared_slots.begin(), function.shared_slots.end());
    for (const CallSite& call : function.calls) {
      if (call.callee != nullptr && seen.insert(call.callee).second) pending.push_back(call.callee);
    }
  }
  size_t bytes = 0;
  for (const size_t slot : slots) bytes += shared_variables_[slot].end;
  return bytes;
}

}  // namespace warpschool::sim
