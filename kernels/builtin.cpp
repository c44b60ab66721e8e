#include "kernels/builtin.hpp"

#include <algorithm>

#include "kernels/probes/probe.hpp"

namespace ascsim::kernels {

const Tensor& Workload::tensor(std::string_view tensor_name) const {
  const auto found = std::ranges::find(tensors, tensor_name, &Tensor::name);
  if (found == tensors.end()) throw std::logic_error("no tensor is named " + std::string(tensor_name));
  return *found;
}

std::vector<std::unique_ptr<Builtin>> make_builtins() {
  std::vector<std::unique_ptr<Builtin>> all;
  for (const auto make : {make_flash_attention, make_matmul, make_softmax, make_read_probe, make_add_probe,
                          make_exchange_probe, make_gemm_probe, make_vector_probe}) {
    all.push_back(make());
  }
  return all;
}

}  // namespace ascsim::kernels
