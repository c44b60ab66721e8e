#include <fmt/format.h>

#include <map>

#include "ascsim/offered_kernel.hpp"
#include "sim/host/process_run.hpp"

namespace ascsim {
namespace {

// By the kernel's function.
std::map<const void*, const OfferedKernel*>& offers() {
  static auto* const kOffers = new std::map<const void*, const OfferedKernel*>;  // outlives the program's globals
  return *kOffers;
}

}  // namespace

void OfferedKernel::enrol(const void* kernel) const {
  const auto lock = sim::lock_device();
  offers()[kernel] = this;
}

const OfferedKernel& OfferedKernel::of(const void* kernel, const char* name) {
  const auto lock = sim::lock_device();
  if (const auto found = offers().find(kernel); found != offers().end()) return *found->second;
  sim::refuse_program(RequestError(fmt::format(
      "the kernel '{}' cannot be launched from another file: that needs an Ascend C kernel which is not a template or "
      "overloaded, in a file without main(); put the launch in the kernel's file",
      name)));
}

void LaunchArgument::refuse(const char* kernel) {
  const auto lock = sim::lock_device();
  sim::refuse_program(RequestError(fmt::format(
      "the arguments of the launch of '{}' do not fit its parameters; check their number and types", kernel)));
}

}  // namespace ascsim
