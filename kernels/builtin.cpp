#include "kernels/builtin.hpp"

#include <algorithm>
#include <iterator>
#include <ranges>

#include "isa/errors.hpp"
#include "kernels/probes/probe.hpp"
#include "sim/files/matrix_file.hpp"

namespace ascsim::kernels {
namespace {

bool is_saved(const Tensor& tensor) { return tensor.role != Tensor::Role::Workspace; }

void apply(Builtin& kernel, const sim::Param& setting) {
  const auto option = std::ranges::find(kernel.options, setting.name, &Option::flag);
  if (option == kernel.options.end())
    throw RequestError(kernel.name + " has no option '" + setting.name + "'", RequestError::Kind::UnknownName);
  const auto assign = [&]<typename Field, typename Value>(Field* field, const Value& value) {
    if constexpr (std::is_same_v<Field, Value> || std::is_same_v<Field, std::optional<Value>>) {
      *field = value;
    } else {
      throw RequestError(setting.name + " takes a value of another type");
    }
  };
  std::visit(assign, option->value, setting.value);
}

}  // namespace

sim::Words Workload::saved_files() const {
  sim::Words files;
  for (const Tensor& one : tensors | std::views::filter(is_saved)) files.push_back(one.name + ".npy");
  return files;
}

void Workload::save(const std::filesystem::path& folder) const {
  for (const Tensor& one : tensors | std::views::filter(is_saved)) sim::write_npy(folder / (one.name + ".npy"), one);
}

sim::Params Builtin::settings() const {
  sim::Params all;
  for (const Option& option : options) {
    const auto add = [&]<typename Field>(const Field* field) {
      if constexpr (!std::is_same_v<Field, std::optional<int64_t>>) {
        all.push_back({option.flag(), *field});
      } else if (*field) {
        all.push_back({option.flag(), **field});
      }
    };
    std::visit(add, option.value);
  }
  return all;
}

const Tensor& Workload::tensor(std::string_view tensor_name) const {
  const auto found = std::ranges::find(tensors, tensor_name, &Tensor::name);
  if (found == tensors.end()) throw std::logic_error("no tensor is named " + std::string(tensor_name));
  return *found;
}

std::vector<std::unique_ptr<Builtin>> make_builtins() {
  std::vector<std::unique_ptr<Builtin>> all;
  for (const auto make : {make_flash_attention, make_matmul, make_softmax, make_top_k, make_conv2d})
    all.push_back(make());
  std::ranges::move(make_probes(), std::back_inserter(all));
  return all;
}

std::unique_ptr<Builtin> make_builtin(const std::string& name, const sim::Params& settings) {
  for (std::unique_ptr<Builtin>& kernel : make_builtins()) {
    if (kernel->name != name) continue;
    for (const sim::Param& setting : settings) apply(*kernel, setting);
    return std::move(kernel);
  }
  throw RequestError("there is no built-in kernel '" + name + "'", RequestError::Kind::UnknownName);
}

}  // namespace ascsim::kernels
