#include "isa/ascendc/call.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/machine/call_tiles.hpp"

namespace ascsim::ascendc {
namespace {

using AscendC::TBufState;

struct Complaint {
  const char* name;
  Problem::Kind kind;
  const char* text;
  const char* fix;
  bool leaves_bounds;
};

const DefinitionOf<Complaint> kComplaint =
    define_call<Complaint>(std::nullopt, [](Call& call, const Complaint& complaint) {
      call.out.report({complaint.kind, complaint.text, complaint.fix, complaint.leaves_bounds});
    });

QueueSlip slip_of(const Tensor& tensor, Pipe pipe) {
  if (!tensor.is_of_queue) return QueueSlip::None;
  if (tensor.state == TBufState::FREE) return QueueSlip::AfterFreeTensor;
  if (pipe == tensor.route.consumer && tensor.state != TBufState::DEQUE) return QueueSlip::BeforeDeQue;
  const bool is_passed_on = tensor.state != TBufState::OCCUPIED;
  return pipe == tensor.route.producer && is_passed_on ? QueueSlip::AfterEnQue : QueueSlip::None;
}

}  // namespace

Call::Call(Lowering& lowering, const char* name) : out(lowering) {
  out.begin_library_call(name, [this](Pipe pipe, Region& region) { watch(pipe, region); });
}

Address Call::at(const Tensor& tensor) {
  if (std::ranges::count(uses_, &tensor, &Use::tensor) == 0) uses_.push_back({&tensor});
  const auto number = std::ranges::find(uses_, &tensor, &Use::tensor) - uses_.begin() + 1;
  return {tensor.address, tensor.space, Owner::Issuer, static_cast<uint8_t>(tensor.space == Space::Gm ? 0 : number)};
}

Address Call::in(Space space, const Tensor& tensor) {
  if (tensor.space == space) return at(tensor);
  refuse(fmt::format("it has a tensor in {} where it takes one in {}", name_of(tensor.space), name_of(space)),
         "check the TPosition of each tensor, and the order of the arguments");
}

Address Call::scratch() { return Lowering::hidden_scratch(AscendC::TMP_UB_OFFSET); }

void Call::watch(Pipe pipe, Region& region) {
  if (region.tile == kHiddenTile) return;
  Use& use = uses_[region.tile - 1];
  region.slip = slip_of(*use.tensor, pipe);
  if (pipe != Pipe::Scalar) region.type = use.tensor->type;  // an access to one element counts bytes
  if (region.role == Role::Indexed) return;
  int64_t& end = region.access == Access::Read ? use.read_end : use.write_end;
  end = std::max(end, region.extent().end);
}

// A TPipe's buffers lie end to end, so a write past one is sure to harm. The cube's moves take whole fractals.
void Call::check_bounds() {
  for (const auto& [tensor, read_end, write_end] : uses_) {
    const int64_t unit = tensor->space == Space::Ub || tensor->space == Space::L1 ? kBlockBytes : kFractalBytes;
    const int64_t end = round_up(tensor->end, unit);
    if (end == 0 || std::max(read_end, write_end) <= end) continue;
    const bool writes = write_end > end;
    const int64_t reach = writes ? write_end : read_end;
    out.report({writes && tensor->is_of_pipe ? Problem::Kind::Harmful : Problem::Kind::Risky,
                fmt::format("{} {} bytes past the end of its LocalTensor, which is at byte {} of {}; a board {} what "
                            "lies behind it, and so does this run",
                            writes ? "writes" : "reads", reach - tensor->end, tensor->end, name_of(tensor->space),
                            writes ? "overwrites" : "takes"),
                fmt::format("{} at least {} bytes more, or lower the count or the offset",
                            tensor->is_of_pipe ? "give its InitBuffer" : "give the tensor", reach - tensor->end),
                true});
  }
}

void complain(const char* call, Problem::Kind kind, const std::string& text, const std::string& fix, Site site,
              bool leaves_bounds) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): each is a whole string
  const Complaint complaint{call, kind, lasting(text).data(), lasting(fix).data(), leaves_bounds};
  // A rehearsal that only counts calls ends where the kernel awaits something.
  int awaited = 0;
  issue(kComplaint, complaint, site, kind >= Problem::Kind::Hangs ? &awaited : nullptr);
}

void stop_kernel(const char* call, Problem::Kind kind, const std::string& text, const std::string& fix, Site site) {
  complain(call, kind, text, fix, site);
  __builtin_trap();
}

}  // namespace ascsim::ascendc
