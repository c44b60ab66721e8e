// TSTORE from Acc.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "isa/instructions/global_transfer.hpp"
#include "isa/machine/problem.hpp"
#include "isa/pto/values/fixpipe.hpp"
#include "pto/instructions/load_store.hpp"

namespace ascsim::isa {
namespace {

Access store_access(const Instruction& instruction) { return instruction.atomic_add ? Access::Update : Access::Write; }

// The valid part of an accumulator goes out in strips of `width` columns, each row by row. A single strip is ND, and
// strips one column wide are DN.
struct Strips {
  int64_t width;
  int64_t row_pitch;
  int64_t strip_pitch;
};

Strips strips_of(const Instruction& instruction, const Rectangle& part) {
  const GlobalOperand& global = instruction.global;
  const auto shape = [&](int dim) { return std::clamp<int64_t>(global.shape[dim], 0, 1 << 16); };
  const auto stride = [&](int dim) { return std::clamp<int64_t>(global.stride[dim], 1, int64_t{1} << 32); };
  // FixPipe keeps L0C's 16 columns, but merges two strips of bytes, and splits floats into strips of 8 on request.
  const auto fractal_strips = [&](bool split, int64_t rows_apart) {
    const int64_t width = size_of(global.type) == 1 ? kBlockBytes : split && global.type == DType::F32 ? 8 : 16;
    return Strips{width, width, rows_apart * width};
  };
  switch (instruction.settings.as<StoreSettings>().layout) {
    case pto::Layout::NC1HWC0: return fractal_strips(shape(4) == 8, shape(0) * stride(1) / stride(3));
    case pto::Layout::NDC1HWC0: return fractal_strips(true, shape(0) * stride(2) / stride(4));
    case pto::Layout::NCHW: return {1, 1, global.stride[2]};
    case pto::Layout::NCDHW: return {1, 1, global.stride[1]};
    default: break;
  }
  if (global.layout == Layout::Nz) return fractal_strips(shape(4) == 8, shape(2) * shape(3));
  if (global.layout == Layout::Dn) return {1, 1, global.stride[4]};
  return {std::max<int64_t>(part.cols, 1), global.stride[3], 0};
}

// One burst for each row of each strip.
Region accumulator_target(const Instruction& instruction) {
  const Rectangle part = valid_part(instruction.tiles[0]);
  const auto [width, row_pitch, strip_pitch] = strips_of(instruction, part);
  if (part.cols % width != 0) {
    throw OperandError(OperandError::Kind::Misaligned,
                       fmt::format("the {} valid columns are not whole NZ strips of {}", part.cols, width),
                       "round the valid columns up, or store as ND");
  }
  Region region = global_rows(instruction.global, store_access(instruction), part.rows, width, row_pitch);
  region.repetitions[1] = global_steps(instruction.global, part.cols / width, strip_pitch);
  return region;
}

Quantisation quantisation_of(const Instruction& instruction) {
  return instruction.settings.as<StoreSettings>().quantisation;
}

Plan plan_store(const Instruction& instruction, Architecture /*architecture*/) {
  const TileOperand& tile = instruction.tiles[0];
  require_accumulator_layout(tile);
  const Rectangle part = valid_part(tile);
  const Region target = accumulator_target(instruction);
  Plan plan{Pipe::Fix,
            {target, region_of(as_stored(tile), Access::Read, part)},
            MoveWork{Path::L0cToGm, 1, target.bytes(), part.rows * part.cols}};
  if (const Region table = quantisation_table(quantisation_of(instruction), part); !table.empty()) {
    plan.footprint.push_back(table);
  }
  return plan;
}

// Each burst of the target is a row of whole fractals.
void copy_rows(const TileOperand& accumulator, const Region& target, const CoreMemory& memory) {
  constexpr int64_t kLineBytes = kFractalLines * sizeof(float);
  const std::byte* row = element(memory, accumulator, 0, 0);
  target.for_each_burst([&](int64_t address) {
    std::byte* to = memory.at(Space::Gm, address);
    for (int64_t done = 0; done < target.burst; done += kLineBytes)
      std::memcpy(to + done, row + done * accumulator.rows, kLineBytes);
    row += kLineBytes;
  });
}

void store_accumulator(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand& tile = instruction.tiles[0];
  const DType type = instruction.global.type;
  const Rectangle part = valid_part(tile);
  const Region target = accumulator_target(instruction);
  const bool is_plain_copy = type == tile.type && size_of(type) == sizeof(float) && !instruction.relu &&
                             !instruction.atomic_add && quantisation_of(instruction).kind == Quantisation::Kind::None;
  if (is_plain_copy && target.repetitions[1].count == 1 && part.cols % kFractalLines == 0)
    return copy_rows(as_stored(tile), target, memory);
  const std::vector<std::byte> rows =
      drain_accumulator(instruction, memory, as_stored(tile), part, type, quantisation_of(instruction));
  int64_t burst = 0;
  target.for_each_burst([&](int64_t address) {
    const int64_t row = burst % part.rows, strip = burst / part.rows;
    store_elements(type, rows.data() + row * part.cols * size_of(type) + strip * target.burst,
                   memory.at(Space::Gm, address), target.burst / size_of(type), instruction.atomic_add);
    ++burst;
  });
}

}  // namespace

namespace ops {
const Definition tstore{"TSTORE", plan_store, store_accumulator};
}  // namespace ops

}  // namespace ascsim::isa
