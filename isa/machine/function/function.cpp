// A recorded vector function becomes one instruction of the vector pipe.
#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "ascsim/machine/registers.hpp"
#include "isa/machine/definition.hpp"
#include "isa/machine/function/accesses.hpp"
#include "isa/machine/function/pieces.hpp"
#include "isa/machine/function/program.hpp"
#include "isa/machine/function/register_work.hpp"

namespace ascsim::isa {
namespace {

using Kind = RegisterInstruction::Kind;

RegisterClass class_of_lanes(const RegisterInstruction& instruction) {
  using enum LaneOperation;
  const bool is_narrow = size_of(instruction.type) <= 2;
  const auto unless_integer = [&](RegisterClass of_reals) {
    return is_real(instruction.type) ? of_reals : RegisterClass::Integer;
  };
  switch (static_cast<LaneOperation>(instruction.mode)) {
    case Add:
    case Subtract:
    case Negate: return unless_integer(RegisterClass::Add);
    case Multiply:
    case LeakyRelu:
    case AddProduct:
    case ScaleAndAdd:
    case HighProduct: return unless_integer(RegisterClass::Multiply);
    case Exp:
    case Log: return is_narrow ? RegisterClass::NarrowExp : RegisterClass::Exp;
    case Divide:
    case Modulo:
    case Sqrt: return is_narrow ? RegisterClass::NarrowDivide : RegisterClass::Divide;
    default: return RegisterClass::Simple;
  }
}

RegisterClass class_of(const RegisterInstruction& instruction) {
  using enum RegisterClass;
  if (instruction.is_free) return Free;
  switch (instruction.kind) {
    case Kind::Lanes: return class_of_lanes(instruction);
    case Kind::Carry: return Integer;
    case Kind::Convert: return is_real(instruction.from) && is_real(instruction.type) ? Convert : Integer;
    case Kind::Zip:
    case Kind::Unzip:
    case Kind::Spread: return Shuffle;
    case Kind::Lookup:
    case Kind::BitsToMask: return Lookup;
    case Kind::Squeeze:
    case Kind::CountBefore: return Squeeze;
    case Kind::Reduce: return static_cast<LaneOperation>(instruction.mode) == LaneOperation::Add ? Sum : Extreme;
    case Kind::Histogram: return Histogram;
    case Kind::Load: return instruction.lane == kBlockBytes && instruction.mask != 0 ? Gather : Load;
    case Kind::Prime: return Load;
    case Kind::Gather: return Gather;
    case Kind::Barrier: return Barrier;
    default: return has_side_effect(instruction) ? Store : Simple;
  }
}

// UB has 8 groups of 2 banks. In a cycle each bank serves one read, and each group one write.
uint8_t turns_of(const Analysis& analysis, ValueId value) {
  const RegisterInstruction& access = analysis.maker_of(value);
  const bool is_scattered = takes_indices(access) || (access.kind <= Kind::Store && access.lane == kBlockBytes);
  if (!reaches_memory(access) || !is_scattered || is_steered_by_data(analysis, access)) return 1;
  std::vector<int64_t> blocks;
  for_each_piece(access, analysis.active_bytes(access) & ByteSet::in_lanes(access.lane, 0, 1),
                 analysis.constants[static_cast<size_t>(std::max(analysis.facts[access.b].constant, 0))],
                 [&](int /*byte*/, int64_t address, int64_t /*bytes*/) { blocks.push_back(address / kBlockBytes); });
  std::ranges::sort(blocks);
  blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
  std::array<uint8_t, 16> served = {};
  for (const int64_t block : blocks) ++served[static_cast<size_t>(block) % (has_side_effect(access) ? 8 : 16)];
  return std::max<uint8_t>(std::ranges::max(served), 1);
}

std::shared_ptr<const RegisterWork> work_of(const Analysis& analysis) {
  auto work = std::make_shared<RegisterWork>();
  std::vector<ValueId> steps(analysis.facts.size());
  std::map<std::tuple<const char*, int64_t, const char*>, uint32_t> lines;
  for (ValueId value = 1; value <= analysis.last(); ++value) {
    const RegisterInstruction& instruction = analysis.maker_of(value);
    if (!analysis.facts[value].is_used || analysis.facts[value].is_repeat) continue;
    const auto [line, is_new] = lines.try_emplace({instruction.file, instruction.line, instruction.name}, lines.size());
    if (is_new) {
      work->lines.push_back({fmt::format("{}:{} {}", std::filesystem::path(instruction.file).filename().string(),
                                         instruction.line, instruction.name)});
    }
    work->lines[line->second].instructions += instruction.is_free ? 0 : 1;
    work->steps.push_back(
        {class_of(instruction),
         turns_of(analysis, value),
         static_cast<MemoryOrder>(instruction.mode),
         line->second,
         {steps[instruction.a], steps[instruction.b], steps[instruction.c], steps[instruction.mask]}});
    steps[value] = static_cast<ValueId>(work->steps.size());
  }
  return work;
}

// Fills in what an instruction takes from the core's modes, or from the one before it.
Listing completed(const Lowering& out, Listing listing) {
  for (RegisterInstruction& instruction : listing) {
    if (instruction.kind == Kind::Convert && out[control::kOverridesSaturation] != 0) {
      const bool is_small_real = instruction.type > DType::I4;
      instruction.saturates = instruction.type < DType::F16 || instruction.type == DType::I4
                                  ? out[control::kWrapsIntegers] == 0
                                  : out[control::kKeepsInfinities] == 0 || (is_small_real && instruction.saturates);
    }
    if (instruction.kind != Kind::Append) continue;
    if (instruction.a == 0 || listing[instruction.a - 1].kind != Kind::Squeeze) {
      throw OperandError(OperandError::Kind::Operand,
                         fmt::format("its {} stores a register that vsqz did not make", instruction.name),
                         "store the result of vsqz, which in Ascend C is Squeeze, as it is",
                         {instruction.file, static_cast<int>(instruction.line)});
    }
    instruction.mask = listing[instruction.a - 1].mask;
  }
  return listing;
}

void lower(Lowering& out, const FunctionCall& call) {
  if (call.is_ascend_c) out.keep_to(CoreKind::Vector);
  if (call.flaw == FunctionCall::Flaw::NoScope) {
    return out.report(Problem::Kind::Fatal, "is missing around this register instruction",
                      "put it in a __VEC_SCOPE__ block or a __simd_vf__ function");
  }
  const std::shared_ptr<const Listing> recorded = listing_of(call);
  if (call.flaw == FunctionCall::Flaw::TooLong || !recorded) {
    return out.report(
        Problem::Kind::Fatal,
        fmt::format("runs more than {} register instructions, which ascsim does not follow", kMostRegisterInstructions),
        "check that its loops end, or split it");
  }
  const Listing listing = completed(out, *recorded);
  const Analysis analysis(listing);
  Plan plan{Pipe::Vector, follow_accesses(out, analysis),
            VectorWork{.ends_with_barrier = true, .registers = work_of(analysis)}};
  const auto program = std::make_shared<const Program>(analysis);
  if (!plan.footprint.empty() && plan.footprint.back().role == Role::Indexed) {
    plan.list_indexed = [program, access = plan.footprint.back().access](const CoreMemory& memory,
                                                                         std::vector<Region::Extent>& runs) {
      program->list_steered(memory, access, runs);
    };
  }
  out.add(kVectorFunction, std::move(plan), [program](const CoreMemory& memory) { program->run(memory); });
}

}  // namespace

namespace ops {
const DefinitionOf<FunctionCall> vector_function = define<FunctionCall>(kVectorFunction, lower);
}  // namespace ops

}  // namespace ascsim::isa
