// AscendC::Te's copies and its product. The two tensors' buffers and layouts choose the instruction.
#pragma once

#include "ascendc/te/layout.hpp"

namespace ascsim::ascendc {

// For a copy out of L0C.
struct DrainOptions {
  int64_t unit_flag = 0;
  bool has_relu = false;
  bool halves_strips = false;
  uint8_t split = 0;
  bool is_for_second_core = false;
  bool has_scale = false;
  uint64_t scale = 0;
  const Matrix* scales = nullptr;
};

void copy_matrix(Space to, Space from, const Matrix& dst, const Matrix& source, const DrainOptions& options, Site site);

struct ProductShape {
  int64_t m, n, k, unit_flag;
  bool starts_at_zero;
  bool keeps_fractals;
};

void multiply_matrices(const Matrix& c, const Matrix& a, const Matrix& b, const Matrix* bias, const ProductShape& shape,
                       Site site);

}  // namespace ascsim::ascendc

namespace AscendC::Te {

enum class RoundMode : uint8_t { DEFAULT };
enum DualDstMode : uint8_t { DUAL_DST_DISABLE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N };

struct CopyTrait {
  RoundMode roundMode = RoundMode::DEFAULT;
  bool enableRelu = false;
  bool enableChannelSplit = false;
  DualDstMode dualDstCtl = DUAL_DST_DISABLE;
};

struct CopyTraitDefault {
  using TraitType = CopyTrait;
  static constexpr CopyTrait value = {};
};

template <ascsim_c::Space From, ascsim_c::Space To>
struct CopyPath {
  static constexpr ascsim_c::Space kFrom = From, kTo = To;
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_COPY_PATH(name, from, to)                             \
  using name = CopyPath<ascsim_c::Space::from, ascsim_c::Space::to>; \
  using name##Trait = CopyTrait;                                     \
  using name##TraitDefault = CopyTraitDefault;
// NOLINTEND(bugprone-macro-parentheses)
ASCSIM_COPY_PATH(CopyGM2L1, Gm, L1)
ASCSIM_COPY_PATH(CopyGM2UB, Gm, Ub)
ASCSIM_COPY_PATH(CopyUB2GM, Ub, Gm)
ASCSIM_COPY_PATH(CopyUB2L1, Ub, L1)
ASCSIM_COPY_PATH(CopyL12UB, L1, Ub)
ASCSIM_COPY_PATH(CopyL12L0A, L1, L0a)
ASCSIM_COPY_PATH(CopyL12L0B, L1, L0b)
ASCSIM_COPY_PATH(CopyL12BT, L1, Bias)
ASCSIM_COPY_PATH(CopyL12FB, L1, Scaling)
ASCSIM_COPY_PATH(CopyL0C2GM, L0c, Gm)
ASCSIM_COPY_PATH(CopyL0C2UB, L0c, Ub)
#undef ASCSIM_COPY_PATH

struct FixpipeParams {
  constexpr FixpipeParams(ascsim_c::Field unit_flag = 0, bool is_for_second_core = false)
      : unitFlag(unit_flag), subBlockId(is_for_second_core) {}

  int64_t unitFlag;
  bool subBlockId;
};

template <typename Path, typename Trait>
struct CopyAtomOf {
  constexpr CopyAtomOf with(const FixpipeParams& given) const { return {given}; }

  FixpipeParams params = {};
};

template <typename Path, typename Trait = CopyTraitDefault>
constexpr CopyAtomOf<Path, Trait> MakeCopy(Path /*path*/, Trait /*trait*/ = {}) {
  return {};
}

// Out of L0C, `scale` is FixPipe's parameter word, or a tensor in L1 with one for each column.
template <typename Path, typename Trait, typename Scale>
void Copy(const CopyAtomOf<Path, Trait>& atom, const ascsim_c::Matrix& dst, const ascsim_c::Matrix& src,
          const Scale& scale, ASCSIM_HERE) {
  ASCSIM_CALL_OF_950(Copy);
  constexpr CopyTrait kTrait = Trait::value;
  ascsim_c::DrainOptions options{atom.params.unitFlag, kTrait.enableRelu, kTrait.enableChannelSplit, kTrait.dualDstCtl,
                                 atom.params.subBlockId};
  if constexpr (std::is_integral_v<Scale>) {
    options.has_scale = true;
    options.scale = static_cast<uint64_t>(scale);
  } else if constexpr (!std::is_null_pointer_v<Scale>) {
    options.scales = &scale;
  }
  copy_matrix(Path::kTo, Path::kFrom, dst, src, options, site);
}

template <typename Path, typename Trait>
void Copy(const CopyAtomOf<Path, Trait>& atom, const ascsim_c::Matrix& dst, const ascsim_c::Matrix& src, ASCSIM_HERE) {
  Copy(atom, dst, src, nullptr, site);
}

struct MmadParams {
  MmadParams() = default;
  constexpr MmadParams(ascsim_c::Field rows, ascsim_c::Field cols, ascsim_c::Field depth, ascsim_c::Field unit_flag,
                       bool starts_at_zero)
      : m(rows), n(cols), k(depth), unitFlag(unit_flag), cmatrixInitVal(starts_at_zero) {}

  int64_t m = 0, n = 0, k = 0, unitFlag = 0;
  bool cmatrixInitVal = false;
};

struct MmadOperation {};

struct MmadTrait {
  int32_t fmOffset = 0;
  bool kDirectionAlign = false;
  bool cmatrixSource = false;
  bool disableGemv = true;
};

struct MmadTraitDefault {
  using TraitType = MmadTrait;
  static constexpr MmadTrait value = {};
};

template <typename Trait>
struct MmadAtomOf {
  constexpr MmadAtomOf with(const MmadParams& given) const { return {given}; }
  constexpr ascsim_c::ProductShape shape() const {
    return {params.m, params.n, params.k, params.unitFlag, params.cmatrixInitVal, Trait::value.disableGemv};
  }

  MmadParams params = {};
};

template <typename Trait = MmadTraitDefault>
constexpr MmadAtomOf<Trait> MakeMmad(MmadOperation /*operation*/, Trait /*trait*/ = {}) {
  return {};
}

template <typename Trait>
void Mmad(const MmadAtomOf<Trait>& atom, const ascsim_c::Matrix& c, const ascsim_c::Matrix& a,
          const ascsim_c::Matrix& b, ASCSIM_HERE) {
  ASCSIM_CALL_OF_950(Mmad);
  multiply_matrices(c, a, b, nullptr, atom.shape(), site);
}

template <typename Trait>
void Mmad(const MmadAtomOf<Trait>& atom, const ascsim_c::Matrix& c, const ascsim_c::Matrix& a,
          const ascsim_c::Matrix& b, const ascsim_c::Matrix& bias, ASCSIM_HERE) {
  ASCSIM_CALL_OF_950(Mmad);
  multiply_matrices(c, a, b, &bias, atom.shape(), site);
}

}  // namespace AscendC::Te
