#include "tools/compiler/unbuilt_names.hpp"

#include <fmt/format.h>

namespace ascsim::compiler {
namespace {

struct Family {
  std::string_view title;
  std::string_view names;  // each between two spaces
};

constexpr Family kFamilies[] = {
    {"the Matmul<> library and its tiling",
     " Matmul MatmulImpl MatmulType MatmulConfig REGIST_MATMUL_OBJ TCubeTiling matmul_tiling MatmulApiStaticTiling "},
    {"the advanced API",
     " SoftMax SimpleSoftMax SoftmaxFlash SoftmaxFlashV2 SoftmaxFlashV3 SoftmaxGrad SoftmaxGradFront SoftMaxTiling"
     " LogSoftMax LayerNorm LayerNormGrad RmsNorm BatchNorm DeepNorm GroupNorm Normalize WelfordUpdate Gelu FasterGelu"
     " FasterGeluV2 GeGLU SwiGLU ReGlu Swish Silu Sigmoid Tanh Sin Cos Tan Asin Acos Atan Sinh Cosh Asinh Acosh Atanh"
     " Erf Erfc Log Log2 Log10 Power Sign Floor Ceil Round Trunc Frac Fmod Lgamma Digamma Xor ClampMax ClampMin CumSum"
     " Sum Mean ReduceMean ReduceAny ReduceAll ReduceProd ReduceXorSum Broadcast BroadCast TopK AscendQuant"
     " AscendDequant AscendAntiQuant Pad UnPad DropOut ConfusionTranspose TransData SelectWithBytesMask "
     "ArithProgression"
     " Arange InitGlobalMemory Hccl Conv3D Conv2D Gemm "},
    {"printing from registers", " asc_dump_reg "},
    {"SIMT", " Simt __simt_vf__ __simt_callee__ threadIdx blockDim "},
    {"sparse products", " MmadWithSparse LoadDataWithSparse LoadDataUnzip LoadUnzipIndex "},
    {"image preprocessing", " SetAippFunctions LoadImageToLocal AippParams "},
    {"calls that only older chips have",
     " ProposalConcat ProposalExtract RpSort16 MrgSort4 BroadCastVecToMM VectorPadding "},
};

}  // namespace

std::optional<std::string> explain_unbuilt_name(const KernelSurvey& survey) {
  for (const std::string_view token : survey.tokens()) {
    if (token.size() < 3 || !is_word_character(token[0])) continue;
    const std::string word = fmt::format(" {} ", token);
    for (const auto& [title, names] : kFamilies) {
      if (names.find(word) != std::string_view::npos && !survey.declares(token))
        return fmt::format("{} is not supported: ascsim does not have {} (see docs/ascendc.md)", token, title);
    }
  }
  return std::nullopt;
}

}  // namespace ascsim::compiler
