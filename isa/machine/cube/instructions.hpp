// The cube core's instructions, for a lowering to emit.
#pragma once

#include "ascsim/machine/cube_loads.hpp"
#include "ascsim/machine/fixpipe.hpp"
#include "ascsim/machine/product.hpp"
#include "isa/machine/definition.hpp"

namespace ascsim::isa {

void emit(Lowering& out, const SeriesLoad& load);
void emit(Lowering& out, const SquareLoad& load);
void emit(Lowering& out, const StripLoad& load);
void emit(Lowering& out, const ScaleLoad& load);
void emit(Lowering& out, const ImageLoad& given);
void emit(Lowering& out, const TableLoad& load);

// Its footprint begins with C, A and B. The first repetition of each leads from one row or strip of fractals to the
// next, and so does that of FixPipe's source.
void emit(Lowering& out, const CubeProduct& given);
void emit(Lowering& out, const FixPipeMove& move);

// One row of one strip of L0C.
inline constexpr int64_t kSumLineBytes = kFractalLines * 4;

// For both that have a unit flag.
inline UnitFlag checked(UnitFlag flag) {
  if (flag == UnitFlag::Off || flag == UnitFlag::Keep || flag == UnitFlag::Flip) return flag;
  throw OperandError(OperandError::Kind::Operand, "the unit flag has no documented meaning", "pass 0, 2 or 3");
}

[[noreturn]] inline void refuse_operands(const std::string& problem, std::string fix) {
  throw OperandError(OperandError::Kind::Operand, problem, std::move(fix));
}

}  // namespace ascsim::isa
