#include "kernels/builtin.hpp"

#include <algorithm>

namespace ascsim::kernels {

const Tensor& Workload::tensor(std::string_view tensor_name) const {
  const auto found = std::ranges::find(tensors, tensor_name, &Tensor::name);
  if (found == tensors.end()) throw std::logic_error("no tensor is named " + std::string(tensor_name));
  return *found;
}

}  // namespace ascsim::kernels
