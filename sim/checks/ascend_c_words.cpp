#include "sim/checks/ascend_c_words.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

namespace ascsim::sim {
namespace {

// Longer phrases come before the words in them.
constexpr std::pair<std::string_view, std::string_view> kGlossary[] = {
    {"move the tile down", "move the tensor down"},
    {" with TASSIGN, or make it smaller", ", or make the buffers before it smaller"},
    {"place the tile at", "start the tensor at"},
    {"where the tile lies", "where the tensor lies"},
    {"behind the tile", "behind the tensor"},
    {"keep tiles out of", "keep tensors out of"},
    {", or give the instruction a tmp tile that is large enough", ", which the library uses"},
    {"a live tile", "a live tensor"},
    {"pointer, shape and strides", "pointer, and the copy's count and gaps,"},
    {"(TEXPANDS, TFILLPAD), or leave them out of the valid shape",
     "(Duplicate), or leave them out of the count or mask"},
    {"(TFILLPAD, TEXPANDS), or leave it out of the valid shape", "(Fill), or leave it out of m, k and n"},
    {"with TMATMUL and not TMATMUL_ACC", "with cmatrixInitVal = true"},
    {"give TRSQRT a tmp tile, or divide", "divide"},
    {"AccPhase::Final", "unitFlag = 3"},
    {"STPhase::Final", "unitFlag = 3"},
    {"AccPhase::Partial", "unitFlag = 2"},
    {"STPhase::Partial", "unitFlag = 2"},
    {"TSTORE or st_dev", "DataCopyPad or WriteGmByPassDCache"},
    {"ld_dev", "ReadGmByPassDCache"},
    {"dcci", "DataCacheCleanAndInvalid"},
    {"SYNCALL", "SyncAll"},
    {"get_subblockid", "GetSubBlockIdx"},
    {"ffts_cross_core_sync", "CrossCoreSetFlag"},
    {"set_intra_block(", "CrossCoreSetFlag(mode 4, "},
    {"wait_flag_dev", "CrossCoreWaitFlag"},
    {"wait_intra_block", "CrossCoreWaitFlag"},
    {"its set_flag", "its SetFlag"},
    {"get_buf", "Mutex::Lock"},
    {"rls_buf", "Mutex::Unlock"},
    {"set_atomic_none()", "DisableDmaAtomic()"},
    {"set_mask_norm() and set_vector_mask(-1, -1)", "SetMaskNorm() and ResetMask()"},
    {"set_nd_para(1)", "SetFixpipeNz2ndFlag(1, 0, 0)"},
    {"set_loop3_para(1)", "SetFixpipeNz2ndFlag(1, 0, 0)"},
};

void translate(std::string& text) {
  for (const auto& [ours, theirs] : kGlossary) boost::replace_all(text, ours, theirs);
}

bool is_in_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

}  // namespace

void put_in_words_of_ascend_c(Finding& finding) {
  translate(finding.headline);
  translate(finding.fix);
  for (FindingSite& site : finding.sites) translate(site.note);
}

std::string name_of_argument(std::string_view line, std::string_view call, int number) {
  const size_t open = line.find('(', line.find(call));
  int depth = 0;
  for (size_t at = open; at < line.size() && (depth > 0 || at == open); ++at) {
    depth += line[at] == '(' || line[at] == '[' ? 1 : line[at] == ')' || line[at] == ']' ? -1 : 0;
    const bool starts_argument = at == open || (depth == 1 && line[at] == ',');
    if (!starts_argument || --number != 0) continue;
    const std::string_view rest = line.substr(std::min(line.find_first_not_of(' ', at + 1), line.size()));
    const std::string name(rest.begin(), std::ranges::find_if_not(rest, is_in_name));
    if (!name.empty() && call != "GetValue" && call != "SetValue") return "`" + name + "`";
  }
  return "the tensor";
}

}  // namespace ascsim::sim
