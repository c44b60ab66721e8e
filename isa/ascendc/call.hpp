// What the lowerings of all Ascend C calls share: their tensors, and the rules that hold for each of those.
#pragma once

#include "ascendc/tensor.hpp"
#include "isa/machine/definition.hpp"

namespace ascsim::ascendc {

class Call {
 public:
  Call(Lowering& lowering, const char* name);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  // Tensors are numbered as they first come here, which should be in the order of the call's arguments.
  Address at(const Tensor& tensor);
  // The same, for one that must lie in that buffer.
  Address in(Space space, const Tensor& tensor);
  // Where the library keeps intermediate results on A2/A3, at the top of UB.
  static Address scratch();

  // Reports the accesses that have left their tensors' buffers.
  void check_bounds();

  Lowering& out;

 private:
  struct Use {
    const Tensor* tensor;
    int64_t read_end = 0;
    int64_t write_end = 0;
  };

  void watch(Pipe pipe, Region& region);

  std::vector<Use> uses_;
};

// The kind of core that has a buffer.
constexpr CoreKind core_with(Space space) {
  return has_buffer(CoreKind::Vector, space) ? CoreKind::Vector : CoreKind::Cube;
}

// Without a core, the lowering names it.
template <typename Record>
DefinitionOf<Record> define_call(std::optional<CoreKind> core, void (*lower)(Call&, const Record&)) {
  return define<Record>({}, [=](Lowering& out, const Record& record) {
    Call call(out, record.name);
    if (core) out.keep_to(*core);
    lower(call, record);
    call.check_bounds();
  });
}

[[noreturn]] inline void refuse(const std::string& problem, std::string fix) {
  throw OperandError(OperandError::Kind::Operand, problem, std::move(fix));
}

// For the library's own bookkeeping, which is no instruction. The second does not return.
void complain(const char* call, Problem::Kind kind, const std::string& text, const std::string& fix, Site site,
              bool leaves_bounds = false);
[[noreturn]] void stop_kernel(const char* call, Problem::Kind kind, const std::string& text, const std::string& fix,
                              Site site);

}  // namespace ascsim::ascendc
