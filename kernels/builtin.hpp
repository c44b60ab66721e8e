// The host side of a built-in kernel, as the command line sees it.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <variant>

#include "sim/matrix.hpp"
#include "sim/run/session.hpp"
#include "sim/run/summary.hpp"

namespace ascsim::kernels {

struct Tensor : sim::Matrix {
  enum class Role : uint8_t { Input, Output, Intermediate, Workspace };

  Role role = Role::Input;
  float amplitude = 1;  // an input without a file is uniform in [-amplitude, amplitude]
};

// A shape that is not built ahead: the runner compiles the kernel's file with a macro that names the shape.
struct OnDemand {
  std::string source;      // under kernels/
  std::string definition;  // NAME=VALUE
  std::string symbol;      // of the launcher
  void* launcher = nullptr;
};

// One launch with its data and its check.
class Workload {
 public:
  virtual ~Workload() = default;

  std::string name;  // of the case, and of its folder
  sim::Params params;
  std::optional<double> flops = 0;  // none to count those of the products that ran
  bool is_users = false;
  std::vector<Tensor> tensors;  // the runner allocates and fills them
  std::optional<OnDemand> on_demand;
  std::vector<sim::FindingKind> expected;  // and so silenced

  virtual void launch(sim::Session& session) = 0;
  virtual sim::CheckResult check() const = 0;

  // What --save writes: by default each tensor but the workspaces.
  virtual sim::Words saved_files() const;
  virtual void save(const std::filesystem::path& folder) const;
  // Adds the finished run to any table of the kernel's own under `folder`, and returns a line for the terminal.
  virtual std::string report(const sim::Summary& /*summary*/, const std::filesystem::path& /*folder*/) const {
    return {};
  }

  const Tensor& tensor(std::string_view tensor_name) const;
};

struct Option {
  std::string name;  // for a switch, "--on,!--off" gives it a negation
  std::string help;
  std::variant<bool*, int64_t*, std::optional<int64_t>*, std::string*> value;
  std::vector<std::string> excludes;  // earlier options that it would make void

  std::string flag() const { return name.substr(0, name.find(',')); }
};

class Builtin {
 public:
  virtual ~Builtin() = default;

  std::string name;
  std::string description;
  std::string examples;
  std::vector<Option> options;  // they point into this object

  // Those that have a value, by their flags.
  sim::Params settings() const;

  // What the options ask for. Throws RequestError, with the rule and the nearest valid value.
  virtual std::vector<std::unique_ptr<Workload>> plan(const models::ChipSpec& chip) const = 0;
};

std::unique_ptr<Builtin> make_flash_attention();
std::unique_ptr<Builtin> make_matmul();
std::unique_ptr<Builtin> make_softmax();
std::unique_ptr<Builtin> make_top_k();
std::unique_ptr<Builtin> make_conv2d();

// Those five, and the probes.
std::vector<std::unique_ptr<Builtin>> make_builtins();

// With these options set, by their flags. Throws RequestError.
std::unique_ptr<Builtin> make_builtin(const std::string& name, const sim::Params& settings);

}  // namespace ascsim::kernels
