// FixPipe's one instruction, which takes sums out of L0C and converts them on the way.
#pragma once

#include "ascsim/machine/registers.hpp"

// The vendor's compiler predefines these names. A leading V takes one parameter for each column. The numbers show in
// the packed form only; they are those of pto-isa's build for the host.
// clang-format off
enum QuantMode_t : uint8_t {
  NoQuant = 0, F322F16 = 1, F322BF16 = 16, VREQ8 = 2, REQ8 = 3, VDEQF16 = 4, DEQF16 = 5,
  VSHIFTS322S16 = 12, SHIFTS322S16 = 13, VQF322B8_PRE = 23, QF322B8_PRE = 24,
  QF322HIF8_PRE = 25, QF322FP8_PRE = 26, QF322F32_PRE = 27, VQF322HIF8_PRE = 28, QF322F16_PRE = 32, VQF322F16_PRE = 33,
  QF322BF16_PRE = 34, QS322BF16_PRE = 35, VQF322BF16_PRE = 36, VQF322FP8_PRE = 37, VQF322F32_PRE = 38,
  VQS322BF16_PRE = 39,
};
// clang-format on

namespace ascsim::isa {

enum class Scaling : uint8_t { None, Scalar, PerColumn };

// One pair of types and its modes. Bytes are signed or not as the parameter says.
struct FixPipeConversion {
  DType from;
  DType to;
  QuantMode_t first;
  QuantMode_t per_column = NoQuant;  // NoQuant: `first` takes no parameter at all
  bool on_a2a3 = true;
  bool on_a5 = true;

  constexpr bool is_on(Architecture architecture) const { return architecture == Architecture::A5 ? on_a5 : on_a2a3; }
};

inline constexpr FixPipeConversion kFixPipeConversions[] = {
    {DType::F32, DType::F32, NoQuant},
    {DType::I32, DType::I32, NoQuant},
    {DType::F32, DType::F16, F322F16},
    {DType::F32, DType::BF16, F322BF16},
    {DType::F32, DType::I8, QF322B8_PRE, VQF322B8_PRE},
    {DType::F32, DType::U8, QF322B8_PRE, VQF322B8_PRE},
    {DType::I32, DType::I8, REQ8, VREQ8},
    {DType::I32, DType::U8, REQ8, VREQ8},
    {DType::I32, DType::F16, DEQF16, VDEQF16},
    {DType::I32, DType::I16, SHIFTS322S16, VSHIFTS322S16, true, false},
    {DType::I32, DType::BF16, QS322BF16_PRE, VQS322BF16_PRE, false},
    {DType::F32, DType::F16, QF322F16_PRE, VQF322F16_PRE, false},
    {DType::F32, DType::BF16, QF322BF16_PRE, VQF322BF16_PRE, false},
    {DType::F32, DType::F32, QF322F32_PRE, VQF322F32_PRE, false},
    {DType::F32, DType::F8E4M3, QF322FP8_PRE, VQF322FP8_PRE, false},
    {DType::F32, DType::HiF8, QF322HIF8_PRE, VQF322HIF8_PRE, false},
};

constexpr Scaling scaling_of(QuantMode_t mode) {
  for (const FixPipeConversion& row : kFixPipeConversions) {
    if (row.per_column != NoQuant && mode == row.first) return Scaling::Scalar;
    if (row.per_column != NoQuant && mode == row.per_column) return Scaling::PerColumn;
  }
  return Scaling::None;
}

struct FixPipeMode {
  QuantMode_t mode = NoQuant;
  bool exists = false;
};

constexpr FixPipeMode fixpipe_mode(DType from, DType to, Scaling scaling, Architecture architecture) {
  for (const FixPipeConversion& row : kFixPipeConversions) {
    const bool scales = row.per_column != NoQuant;
    if (row.from == from && row.to == to && scales == (scaling != Scaling::None) && row.is_on(architecture))
      return {scaling == Scaling::PerColumn ? row.per_column : row.first, true};
  }
  return {};
}

enum class FixPipeRelu : uint8_t { None, Plain, Leaky, PerColumn };
enum class FixPipeSplit : uint8_t { None, Rows, Columns };  // between the UBs of both vector cores

struct FixPipeMove {
  Address to;
  Address from;
  int64_t cols = 0;
  int64_t rows = 0;
  // ND and DN: elements from one line to the next. NZ: from one strip to the next, in blocks on A2/A3 and in elements
  // on A5.
  int64_t to_stride = 0;
  int64_t from_stride = 0;  // rows from one strip to the next
  DType to_type = DType::F32;
  DType from_type = DType::F32;
  Layout layout = Layout::Nz;
  QuantMode_t mode = NoQuant;
  FixPipeRelu relu = FixPipeRelu::None;
  UnitFlag unit_flag = UnitFlag::Off;
  bool halves_strips = false;  // floats leave in strips of 8
  FixPipeSplit split = FixPipeSplit::None;
  bool uses_later_stages = false;  // A5's clipping, second conversion, element-wise operand, padding or broadcast
  GlobalPointer global = {};
};

// The fields of Register::NdParameters, for moves to ND and DN. A2/A3 has 16 bits of the last.
namespace nd_parameters {
inline constexpr BitField kMatrices{0, 16}, kFromStride{16, 16}, kToStride{32, 32};
}  // namespace nd_parameters

// Of Register::ChannelParameters: for DN, the lines of L0C from one row to the next.
inline constexpr BitField kRowStepOfDn{48, 16};

// Of Register::FixPipeTables. A board has 8 bits here; the others carry the stand-in of a tile that is not yet placed.
inline constexpr BitField kScaleTable{8, 25};
inline constexpr int64_t kScaleTableUnit = 128;

namespace ops {
extern const DefinitionOf<FixPipeMove> fixpipe_move;
}  // namespace ops

}  // namespace ascsim::isa
