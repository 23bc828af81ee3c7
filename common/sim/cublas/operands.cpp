/// @file
/// Checks operands against their buffers, and converts their numbers.
#include "sim/cublas/operands.hpp"

#include <algorithm>

#include "sim/host/host_faults.hpp"

namespace warpschool::sim::cublas {
namespace {

constexpr const char* advice_on_pointer_mode =
    "The handle's pointer mode says where alpha, beta and single results lie. At first that is the host. "
    "After "
    "cublasSetPointerMode with CUBLAS_POINTER_MODE_DEVICE it is the device, for all later calls.";

template <class T>
T read_as(const void* memory) {
  T value;
  std::memcpy(static_cast<void*>(&value), memory, sizeof value);
  return value;
}

template <class T>
void write_as(void* memory, T value) {
  std::memcpy(memory, &value, sizeof value);
}

double read_number(const void* memory, cudaDataType type) {
  switch (type) {
    case CUDA_R_64F: return read_as<double>(memory);
    case CUDA_R_16F: return __half2float(read_as<__half>(memory));
    case CUDA_R_16BF: return __bfloat162float(read_as<__nv_bfloat16>(memory));
    case CUDA_R_8I: return read_as<int8_t>(memory);
    case CUDA_R_32I: return read_as<int32_t>(memory);
    default: return read_as<float>(memory);
  }
}

void write_number(void* memory, cudaDataType type, double value) {
  switch (type) {
    case CUDA_R_64F: return write_as(memory, value);
    case CUDA_R_16F: return write_as(memory, __double2half(value));
    case CUDA_R_16BF: return write_as(memory, __double2bfloat16(value));
    case CUDA_R_32I:
      return write_as(memory, static_cast<int32_t>(std::clamp<double>(value, INT32_MIN, INT32_MAX)));
    default: return write_as(memory, static_cast<float>(value));
  }
}

}  // namespace

size_t size_of(cudaDataType type) {
  switch (type) {
    case CUDA_R_8I: return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF: return 2;
    case CUDA_R_64F:
    case CUDA_R_64U: return 8;
    default: return 4;
  }
}

Scalar Operands::take_scalar(const Context& context, const char* name, const void* pointer,
                             cudaDataType type) const {
  require_value(pointer != nullptr, fmt::format("the pointer to {} is null", name));
  Scalar scalar{{.name = name, .start = pointer, .type = type, .shape = "one number"}};
  if (context.pointer_mode == CUBLAS_POINTER_MODE_DEVICE) return scalar;
  if (Memory::is_device_address(scalar.place.address())) {
    diagnostics.add(
        {Kind::bad_pointer,
         "cuBLAS follows a device pointer on the host",
         {note(
             call_.line,
             fmt::format("{} is in device memory, but the pointer mode says that it is on the host", name))},
         advice_on_pointer_mode});
    end_process();  // The real library crashes.
  }
  // The host reads it now, so that is a race if unfinished work writes it.
  runtime().host_watch.finds_race({scalar.place.address(), scalar.place.address() + size_of(type)},
                                  Action::load);
  scalar.copied = read_number(pointer, type);
  return scalar;
}

void Operands::fail(const report::Finding& finding, KernelFault::Kind kind) const {
  diagnostics.add(finding);
  throw KernelFault{kind};
}

Region& Operands::touch(const Matrix& matrix, Action action) const {
  Device& device = runtime().device;
  const uint64_t address = matrix.address();
  const size_t size = size_of(matrix.type);
  const auto remark = [&](const std::string& fault) {
    return std::vector{
        note(call_.line, fmt::format("{} {} {}{}", call_.call, verb_for(action), matrix.name, fault))};
  };

  Region* region = device.memory.nearest(address);
  if (region == nullptr) {
    const bool is_single = matrix.rows * matrix.columns == 1 && address != 0;
    fail({Kind::bad_pointer, "cuBLAS gets a pointer that is not to device memory",
          remark(address == 0 ? ", which is null" : " on the device, but it lies in the host's memory"),
          is_single ? advice_on_pointer_mode
                    : "cuBLAS runs kernels, so its matrices and vectors must be in device memory, and so "
                      "must a batch's "
                      "arrays of pointers. Allocate with cudaMalloc and copy the data over."});
  }
  if (region->is_freed) {
    device.announce(&Observer::on_bad_access,
                    BadAccess{BadAccess::Reason::freed, call_, action, address, size, region});
    throw KernelFault{KernelFault::Kind::illegal_address};
  }
  if (address % size != 0) {
    fail({Kind::misaligned, fmt::format("cuBLAS gets a misaligned pointer into {}", name_of(region->label)),
          remark(
              fmt::format(", which starts {} past a multiple of {}", counted(address % size, "byte"), size)),
          "A GPU moves a value only at an address that is a multiple of its size. Is the data's type the one "
          "that the call names?"},
         KernelFault::Kind::misaligned_address);
  }
  const uint64_t offset = address - region->address;
  const size_t room =
      offset >= region->label.begin && offset < region->label.end ? (region->label.end - offset) / size : 0;
  const size_t needed = (matrix.columns - 1) * matrix.leading + matrix.rows;
  if (needed > room) {
    fail({Kind::out_of_bounds,
          fmt::format("{} outside {}", action == Action::load ? "read" : "write", name_of(region->label)),
          remark(fmt::format(" as {}, which spans {}, but from its start the buffer has room for {}",
                             matrix.shape, counted(needed, "element"), room)),
          fmt::format("cuBLAS cannot know a buffer's size, and a GPU often lets this pass. {}",
                      matrix.advice)});
  }

  const bool has_gaps = matrix.leading != matrix.rows;
  for (size_t column = 0; column < (has_gaps ? matrix.columns : 1); ++column) {
    device.announce(&Observer::on_transfer,
                    Transfer{action, *region, matrix.address(column) - region->address,
                             (has_gaps ? matrix.rows : needed) * size});
  }
  return *region;
}

Taint Operands::taint_at(const Region& region, size_t offset, size_t bytes) const {
  const Taint taint = region.taints.is_all_defined() ? defined : region.taints.of_value(offset, bytes);
  if (taint != never_written) return taint;
  // Only the first of these in a call is described, so the name tells its buffers apart.
  return runtime().device.origins.taint_for(Origin::Cause::unwritten_memory, call_.line,
                                            std::to_string(region.label.allocated_at), [&](Origin& origin) {
                                              origin.actor = call_;
                                              origin.memory = region.label;
                                              origin.offset = offset;
                                              origin.width = bytes;
                                            });
}

Numbers Operands::load(const Matrix& matrix) const {
  const Region& region = touch(matrix, Action::load);
  const size_t size = size_of(matrix.type);
  Numbers numbers;
  for (size_t column = 0; column < matrix.columns; ++column) {
    for (size_t row = 0, offset = matrix.address(column) - region.address; row < matrix.rows;
         ++row, offset += size) {
      numbers.values.push_back(read_number(region.data + offset, matrix.type));
      numbers.taints.push_back(taint_at(region, offset, size));
    }
  }
  return numbers;
}

Number Operands::load(const Scalar& scalar) const {
  if (scalar.copied) return {*scalar.copied};
  const Numbers numbers = load(scalar.place);
  return {numbers.values[0], numbers.taints[0]};
}

std::vector<const void*> Operands::load_pointers(const std::string& name, const void* array,
                                                 size_t count) const {
  const Matrix list{name,
                    array,
                    CUDA_R_64U,
                    count,
                    1,
                    count,
                    counted(count, "pointer"),
                    "The array needs one pointer for each product of the batch."};
  const Region& region = touch(list, Action::load);
  std::vector<const void*> pointers;
  for (size_t offset = list.address() - region.address; pointers.size() < count; offset += sizeof(void*)) {
    if (const Taint taint = taint_at(region, offset, sizeof(void*)); taint != defined) {
      Device& device = runtime().device;
      device.announce(UndefinedUse{UndefinedUse::Use::address, device.origins[taint], call_});
    }
    pointers.push_back(read_as<const void*>(region.data + offset));
  }
  return pointers;
}

void Operands::store(const Matrix& matrix, const Numbers& numbers) const {
  Region& region = touch(matrix, Action::store);
  const size_t size = size_of(matrix.type);
  for (size_t column = 0, index = 0; column < matrix.columns; ++column) {
    size_t offset = matrix.address(column) - region.address;
    region.taints.set(offset, matrix.rows * size, defined);
    for (size_t row = 0; row < matrix.rows; ++row, ++index, offset += size) {
      write_number(region.data + offset, matrix.type, numbers.values[index]);
      if (numbers.taints[index] != defined) region.taints.set(offset, size, numbers.taints[index]);
    }
  }
}

void Operands::store_result(const Matrix& place, Number result, bool may_be_on_host) const {
  Device& device = runtime().device;
  const bool is_on_host = !Memory::is_device_address(place.address());
  if (may_be_on_host && is_on_host && device.memory.find(place.address()) == nullptr) {
    write_number(const_cast<void*>(place.start), place.type, result.value);
  } else {
    store(place, {{result.value}, {result.taint}});
  }
  if (is_on_host && result.taint != defined) {
    device.announce(UndefinedUse{UndefinedUse::Use::copied_to_host, device.origins[result.taint], call_});
  }
}

void Operands::report_overlap(const std::string& output, const std::string& other) const {
  diagnostics.add(
      {Kind::data_race,
       "the output of " + call_.call + " overlaps " + other,
       {note(call_.line, fmt::format("{} shares memory with {}", output, other))},
       "The blocks of cuBLAS's kernel write their parts of C in any order, while others are still at work. A "
       "product cannot be computed in place: give each result memory of its own."});
}

}  // namespace warpschool::sim::cublas
