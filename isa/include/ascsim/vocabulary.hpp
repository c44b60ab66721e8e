// The names of the machine's parts, shared by kernels' headers and the simulator.
#pragma once

#include <cstdint>

namespace ascsim::isa {

enum class Architecture : uint8_t { A2A3, A5 };

enum class CoreKind : uint8_t { Cube, Vector };

enum class Pipe : uint8_t { Scalar, Vector, Cube, Mte1, Mte2, Mte3, Fix };
inline constexpr int kPipeCount = 7;

// Results are the registers in which the vector unit leaves something for the scalar unit, or for itself.
enum class Space : uint8_t { Gm, Ub, L1, L0a, L0b, L0c, Bias, Scaling, LeftScales, RightScales, Results };
inline constexpr int kSpaceCount = 11;

// Whose buffer an operand lies in. On A5 the cube core reaches both UBs of its AI Core, and the vector cores its L1.
enum class Owner : uint8_t { Cube, Vector0, Vector1, Issuer };

// The types after F32 are stored as bytes; the 4-bit ones hold two values in each.
enum class DType : uint8_t {
  I8,
  U8,
  I16,
  U16,
  I32,
  U32,
  I64,
  U64,
  F16,
  BF16,
  F32,
  I4,
  F8E4M3,
  F8E5M2,
  HiF8,
  F8E8M0,
  F4E2M1,
  F4E1M2
};

// The first letter is the order of fractals and the second the order inside one; Nd and Dn have no fractals.
enum class Layout : uint8_t { Nd, Dn, Nz, Zz, Zn, Nn };

enum class UnitFlag : uint8_t { Off = 0, Keep = 2, Flip = 3 };
enum class Rounding : uint8_t { Default, NearestEven, NearestAway, Floor, Ceil, Truncate, Odd };

// The language of a call. In Ascend C, the calls after the first make flags on the kernel's behalf.
enum class Via : uint8_t { Plain, AscendC, AllocTensor, EnQue, DeQue, FreeTensor, TPipe, SyncAll, Matmul };

// A line of the kernel's source. As a default argument, here() gives the caller's line.
struct Site {
  const char* file = "";
  int line = 0;
  bool is_direct = false;  // the line holds this very flag or barrier, and not a call that uses one inside
  Via via = Via::Plain;
  bool is_in_library = false;  // the call's instructions are ascsim's own choice, and not the vendor's

  static constexpr Site here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) { return {file, line}; }
  static constexpr Site direct(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line, true};
  }
  static constexpr Site ascend_c(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line, false, Via::AscendC};
  }
  static constexpr Site in_library(Via via, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line, false, via, true};
  }

  constexpr bool is_ascend_c() const { return via != Via::Plain; }
  constexpr Site directly() const { return {file, line, true, via, is_in_library}; }
  constexpr Site by(Via call) const { return {file, line, false, call, is_in_library}; }
};

}  // namespace ascsim::isa
