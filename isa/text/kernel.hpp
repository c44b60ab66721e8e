// A kernel of .pto text: the way in for whoever runs one.
#pragma once

#include <memory>

#include "isa/text/module.hpp"
#include "isa/text/survey.hpp"

namespace ascsim::isa::text {

// Whoever shows it can add the nearest of operation_names().
class UnknownOperation : public TextError {
 public:
  UnknownOperation(Position position, std::string_view name);

  const std::string& name() const { return name_; }

 private:
  std::string name_;
};

std::vector<std::string> operation_names();

// Such an argument may be given as kOwnPlace, for which each core takes its own.
bool is_place_of_core(const Parameter& parameter);
inline constexpr int64_t kOwnPlace = INT64_MIN;

class Kernel {
 public:
  struct Choice {
    std::string function;                      // empty for the one that the text marks, or that no other calls
    std::optional<Architecture> architecture;  // by default the one that the text names
  };

  // Reads and checks the whole text. Throws TextError, or RequestError for a fault with no position.
  Kernel(std::string file, std::string_view text, const Choice& choice);

  const std::string& name() const { return entries_.front()->name; }
  Architecture architecture() const { return module_->architecture; }
  const std::vector<Parameter>& parameters() const { return parameters_; }
  bool runs_on(CoreKind kind) const;
  bool is_undivided() const { return traits_.is_undivided(); }

  // Runs the scalar code on the host. `arguments` follow the parameters, and their pointers are ignored.
  std::vector<PointerUse> survey(std::vector<Value> arguments, int64_t blocks) const;

 private:
  friend class Launch;

  void adopt(const Function& entry);
  void gather_traits();
  void interpret(Machine& machine, std::span<const Value> arguments) const;

  std::unique_ptr<Module> module_;
  std::vector<const Function*> entries_;  // two for a cube and a vector function that a pipe joins
  std::vector<Parameter> parameters_;
  std::vector<const Reservation*> reservations_;
  Traits traits_;
};

// One launch of a kernel, which must outlive it.
class Launch {
 public:
  Launch(const Kernel& kernel, std::vector<Value> arguments);
  ~Launch();
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;

  // The code for every core. Its one argument points at the Launch.
  static void enter(void* const* arguments);

  // Throws the first TextError that a core met, such as a division by zero.
  void throw_any_fault() const;

 private:
  void run_block();

  const Kernel& kernel_;
  std::vector<Value> arguments_;
  std::vector<std::unique_ptr<Machine>> machines_;
  std::vector<Machine*> idle_;
  std::exception_ptr fault_;
};

}  // namespace ascsim::isa::text
