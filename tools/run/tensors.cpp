#include "tools/run/tensors.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "isa/spelling.hpp"
#include "kernels/comparison.hpp"
#include "sim/files/matrix_file.hpp"
#include "sim/host_threads.hpp"
#include "tools/run/seeded_bits.hpp"

namespace ascsim::runner {
namespace {

using kernels::Tensor;

std::map<std::string, std::string> files_by_tensor(const kernels::Workload& workload,
                                                   const std::vector<std::string>& inputs) {
  std::vector<std::string> names;
  for (const Tensor& tensor : workload.tensors) {
    if (tensor.role == Tensor::Role::Input) names.push_back(tensor.name);
  }
  std::map<std::string, std::string> files;
  for (const std::string& input : inputs) {
    const size_t equals = input.find('=');
    const std::string name = lower_case(input.substr(0, equals));
    if (equals == std::string::npos || std::ranges::find(names, name) == names.end()) {
      throw RequestError(
          fmt::format("--in takes NAME=FILE, where NAME is one of {}, not '{}'", fmt::join(names, ", "), input));
    }
    if (!files.emplace(name, input.substr(equals + 1)).second) {
      throw RequestError(fmt::format("--in names '{}' twice; keep one", name));
    }
  }
  return files;
}

// Better to refuse now than to be killed by the system half-way.
void require_host_memory(const kernels::Workload& workload) {
  isa::Bytes needed;
  for (const Tensor& tensor : workload.tensors) needed += tensor.bytes();
  const isa::Bytes available(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (needed <= available) return;
  throw RequestError(
      fmt::format("the tensors take {} MiB and this machine has {} MiB; use --timing-only, which touches none of them",
                  needed.count() >> 20, available.count() >> 20));
}

void fill_uniform(const Tensor& tensor) {
  const float amplitude = tensor.amplitude;
  const int64_t length = tensor.cols * (is_nibble(tensor.type) ? 2 : 1);
  const int64_t rows_at_once = isa::ceil_div(1 << 18, tensor.cols);
  sim::in_parallel(static_cast<size_t>(isa::ceil_div(tensor.rows, rows_at_once)), [&](size_t part) {
    const int64_t first = static_cast<int64_t>(part) * rows_at_once;
    SeededBits bits(tensor.name, first * length);
    std::vector<float> values(static_cast<size_t>(length));
    for (int64_t row = first; row < std::min(first + rows_at_once, tensor.rows); ++row) {
      for (float& value : values) value = bits.next_real() * amplitude;
      write_seeded(tensor.type, values, tensor.row(row));
    }
  });
}

}  // namespace

void prepare_tensors(kernels::Workload& workload, sim::DeviceMemory& memory, const std::vector<std::string>& inputs,
                     bool has_values) {
  const auto files = files_by_tensor(workload, inputs);
  for (Tensor& tensor : workload.tensors) tensor.data = memory.allocate(tensor.name, tensor.bytes());
  if (!has_values) {
    for (const Tensor& tensor : workload.tensors) {
      if (tensor.role != Tensor::Role::Workspace)
        memory.note_skipped_values(sim::extent_of(tensor.data, static_cast<size_t>(tensor.bytes().count())));
    }
    return;
  }

  require_host_memory(workload);
  for (const Tensor& tensor : workload.tensors) {
    if (files.contains(tensor.name)) {
      sim::read_matrix(files.at(tensor.name), tensor);
    } else if (tensor.role == Tensor::Role::Input) {
      fill_uniform(tensor);
    } else if (tensor.role != Tensor::Role::Workspace) {
      std::fill_n(tensor.data, tensor.bytes().count(), kernels::kUnwritten);
    }
  }
}

}  // namespace ascsim::runner
