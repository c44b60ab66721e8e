#include "tools/compiler/unbuilt_names.hpp"

#include <fmt/format.h>

namespace ascsim::compiler {
namespace {

struct Family {
  std::string_view title;
  std::string_view names;  // each between two spaces
};

constexpr Family kFamilies[] = {
    {"the libraries for convolution and for several cards",
     " Hccl Conv3D Conv2D Conv3DBackpropInput Conv3DBackpropFilter Gemm "},
    {"Matmul<> with sparse or widened operands",
     " SparseMatmulType SetSparseIndex SetAntiQuantScalar SetAntiQuantVector "},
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
