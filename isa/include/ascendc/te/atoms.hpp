// AscendC::Te's copies and its product. The two tensors' buffers and layouts choose the instruction.
#pragma once

#include "ascendc/te/tensor.hpp"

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
ASCSIM_COPY_PATH(CopyUB2UB, Ub, Ub)
ASCSIM_COPY_PATH(CopyUB2L1, Ub, L1)
ASCSIM_COPY_PATH(CopyL12UB, L1, Ub)
ASCSIM_COPY_PATH(CopyL12L0A, L1, L0a)
ASCSIM_COPY_PATH(CopyL12L0B, L1, L0b)
ASCSIM_COPY_PATH(CopyL12L0ScaleA, L1, LeftScales)
ASCSIM_COPY_PATH(CopyL12L0ScaleB, L1, RightScales)
ASCSIM_COPY_PATH(CopyL12BT, L1, Bias)
ASCSIM_COPY_PATH(CopyL12FB, L1, Scaling)
ASCSIM_COPY_PATH(CopyL0C2GM, L0c, Gm)
ASCSIM_COPY_PATH(CopyL0C2L1, L0c, L1)
ASCSIM_COPY_PATH(CopyL0C2UB, L0c, Ub)
#undef ASCSIM_COPY_PATH

struct FixpipeParams {
  constexpr FixpipeParams(ascsim_c::Field unit_flag = 0, bool is_for_second_core = false)
      : unitFlag(unit_flag), subBlockId(is_for_second_core) {}

  int64_t unitFlag;
  bool subBlockId;
};

template <typename T>
struct Img2ColParams {
  int64_t mExtension = 0, kExtension = 0;
  uint8_t padList[PAD_SIZE] = {};
  int64_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
  bool filterSizeW = false, filterSizeH = false, transpose = false, fMatrixCtrl = false;
  T padValue = {};
};

// A kernel adds a copy of its own by specialising this for its operation, with the form of four arguments as a base.
template <typename Operation, typename Trait = CopyTraitDefault, typename OperationWith = void,
          typename TraitWith = Trait>
struct CopyTraits {
  using OperationType = Operation;
  using Options = Trait;
};

template <typename Traits, typename Params = FixpipeParams>
struct CopyAtom {
  using Operation = typename Traits::OperationType;
  using Options = typename Traits::Options;
  static constexpr bool kIsOurs = requires { Operation::kFrom; };

  template <typename Given = FixpipeParams>
  constexpr CopyAtom<Traits, Given> with(const Given& given) const {
    return {given};
  }

  // Out of L0C, `scale` is FixPipe's parameter word, or a tensor in L1 with one for each column.
  template <typename Dst, typename Source, typename Scale = std::nullptr_t>
    requires kIsOurs
  void Call(const Dst& dst, const Source& src, const Scale& scale = {}, ASCSIM_HERE) const {
    ASCSIM_CALL_OF_950(Copy);
    if constexpr (requires { params.padList; }) {
      const ascsim_c::Matrix image = src.ascsim_matrix();
      const LoadData3DParamsV2 window(params.padList, Get<2>(src.Shape()), Get<3>(src.Shape()), image.frame.cols,
                                      params.kExtension, params.mExtension, 0, 0, params.strideW, params.strideH,
                                      params.filterW, params.filterH, params.dilationFilterW, params.dilationFilterH,
                                      params.transpose, false, params.padValue, params.filterSizeW, params.filterSizeH,
                                      params.fMatrixCtrl);
      unfold_image(dst.ascsim_matrix(), image, ascsim_c::window_of(window, {}, false), site);
    } else {
      constexpr CopyTrait kTrait = Options::value;
      ascsim_c::DrainOptions options{params.unitFlag, kTrait.enableRelu, kTrait.enableChannelSplit, kTrait.dualDstCtl,
                                     params.subBlockId};
      ascsim_c::Matrix scales{};
      if constexpr (std::is_integral_v<Scale>) {
        options.has_scale = true;
        options.scale = static_cast<uint64_t>(scale);
      } else if constexpr (!std::is_null_pointer_v<Scale>) {
        options.scales = &(scales = scale.ascsim_matrix());
      }
      copy_matrix(Operation::kTo, Operation::kFrom, dst.ascsim_matrix(), src.ascsim_matrix(), options, site);
    }
  }
  template <typename... Arguments>
    requires(!kIsOurs)
  void Call(const Arguments&... arguments) const {
    Operation::template Copy<typename Options::TraitType, Options::value>(arguments...);
  }

  Params params = {};
};

template <typename Operation, typename... Trait>
constexpr CopyAtom<CopyTraits<Operation, Trait...>> MakeCopy(Operation /*operation*/, Trait... /*trait*/) {
  return {};
}

template <typename Traits, typename Params, typename Dst, typename Source, typename Scale = std::nullptr_t>
void Copy(const CopyAtom<Traits, Params>& atom, const Dst& dst, const Source& src, const Scale& scale = {},
          ASCSIM_HERE) {
  if constexpr (CopyAtom<Traits, Params>::kIsOurs) {
    atom.Call(dst, src, scale, site);
  } else if constexpr (std::is_null_pointer_v<Scale>) {
    atom.Call(dst, src);
  } else {
    atom.Call(dst, src, scale);
  }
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
struct MmadOpWith {};
enum class MmadType : uint8_t { NORMAL, MX };

struct MmadTrait {
  int32_t fmOffset = 0;
  bool kDirectionAlign = false;
  bool cmatrixSource = false;
  bool disableGemv = true;
  MmadType mmadType = MmadType::NORMAL;
};

struct MmadTraitDefault {
  using TraitType = MmadTrait;
  static constexpr MmadTrait value = {};
};

// An atom is always given its parameters by with(), so the last trait is the one that counts.
template <typename Operation, typename Trait = MmadTraitDefault, typename OperationWith = void,
          typename TraitWith = Trait>
struct MmadTraits {
  using Options = TraitWith;
};

template <typename Traits>
struct MmadAtom {
  constexpr MmadAtom with(const MmadParams& given) const { return {given}; }

  template <typename Bias = std::nullptr_t>
  void Call(const auto& c, const auto& a, const auto& b, const Bias& bias = {}, ASCSIM_HERE) const {
    ASCSIM_CALL_OF_950(Mmad);
    constexpr MmadTrait kTrait = Traits::Options::value;
    ascsim_c::Matrix table{};
    if constexpr (!std::is_null_pointer_v<Bias>) table = bias.ascsim_matrix();
    multiply_matrices(c.ascsim_matrix(), a.ascsim_matrix(), b.ascsim_matrix(),
                      std::is_null_pointer_v<Bias> ? nullptr : &table,
                      {params.m, params.n, params.k, params.unitFlag, params.cmatrixInitVal, kTrait.disableGemv,
                       kTrait.mmadType == MmadType::MX},
                      site);
  }

  MmadParams params = {};
};

template <typename... Trait>
constexpr MmadAtom<MmadTraits<MmadOperation, Trait...>> MakeMmad(MmadOperation /*operation*/, Trait... /*trait*/) {
  return {};
}

template <typename Traits, typename Bias = std::nullptr_t>
void Mmad(const MmadAtom<Traits>& atom, const auto& c, const auto& a, const auto& b, const Bias& bias = {},
          ASCSIM_HERE) {
  atom.Call(c, a, b, bias, site);
}

}  // namespace AscendC::Te
