// What the host sides of the probes share.
#pragma once

#include <functional>

#include "kernels/builtin.hpp"

namespace ascsim::kernels {

// A launch of tensors that the probe names, with the probe's options as its parameters.
class Probe : public Workload {
 public:
  Probe(const Builtin& command, std::vector<Tensor> all_tensors, std::function<void(const Probe&)> launcher);

  // The tensor's address, or the alias that goes past L2.
  void* address(std::string_view tensor_name, bool bypasses_l2 = false) const;

  void launch(sim::Session& /*session*/) override { launcher_(*this); }
  sim::CheckResult check() const override;

  std::function<sim::CheckResult(const Probe&)> checker;  // none for a probe without a result

 private:
  std::function<void(const Probe&)> launcher_;
};

class ProbeCommand : public Builtin {
 public:
  std::vector<std::unique_ptr<Workload>> plan(const models::ChipSpec& chip) const final;

 private:
  virtual Probe plan_one(const models::ChipSpec& chip) const = 0;
};

// For a value that has been checked against its range.
constexpr int32_t narrow(int64_t value) { return static_cast<int32_t>(value); }

// Throws RequestError unless `given` is one of the names.
int position_among(std::string_view option, const std::string& given, const std::vector<std::string>& names);

// The names are in the order of the enumerators.
template <typename Enum>
Enum choose(std::string_view option, const std::string& given, const std::vector<std::string>& names) {
  return static_cast<Enum>(position_among(option, given, names));
}

std::unique_ptr<Builtin> make_read_probe();
std::unique_ptr<Builtin> make_add_probe();
std::unique_ptr<Builtin> make_nd_to_nz_probe();
std::unique_ptr<Builtin> make_exchange_probe();
std::unique_ptr<Builtin> make_gemm_probe();
std::unique_ptr<Builtin> make_schedule_probe();
std::unique_ptr<Builtin> make_vector_probe();

// All of those.
std::vector<std::unique_ptr<Builtin>> make_probes();

}  // namespace ascsim::kernels
