#include "tools/compiler/kernel_survey.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <set>

namespace ascsim::compiler {
namespace {

// A line marker is `# 12 "file" FLAGS`, where flag 3 means a system header.
std::string users_text(std::string_view preprocessed, std::span<const std::filesystem::path> own_headers) {
  std::string text;
  bool is_users = true;
  while (!preprocessed.empty()) {
    const std::string_view line =
        preprocessed.substr(0, std::min(preprocessed.find('\n'), preprocessed.size() - 1) + 1);
    preprocessed.remove_prefix(line.size());
    if (line.starts_with("# ") && line.find('"') != std::string_view::npos) {
      const std::string file = file_in_marker(line);
      const std::string_view flags = line.substr(line.rfind('"'));
      is_users =
          flags.find('3') == std::string_view::npos &&
          std::ranges::none_of(own_headers, [&](const auto& folder) { return file.starts_with(folder.native()); });
    } else if (is_users) {
      text += line;
    }
  }
  return text;
}

// The word after `struct` or `class`, or else the last before the parameters, the initialiser or the body.
std::string_view declared_name(std::span<const std::string_view> declaration) {
  std::string_view name;
  int brackets = 0, angles = 0;
  for (size_t at = 0; at < declaration.size(); ++at) {
    const std::string_view token = declaration[at];
    const bool is_attribute = at > 0 && is_among(declaration[at - 1], {"__attribute__", "decltype", "alignas"});
    if (brackets == 0 && angles == 0 && !is_attribute && is_among(token, {"(", "{", "=", ";"})) break;
    brackets += bracket_step(token);
    if (token == "<" && at + 1 < declaration.size() && is_among(declaration[at + 1], {"<", "="})) {
      ++at;  // a shift or a comparison
    } else if (brackets == 0) {
      angles += token == "<" ? 1 : token == ">" ? -1 : 0;
    }
    if (brackets != 0 || angles != 0 || !is_word_character(token[0]) || token == "__attribute__") continue;
    if (is_among(name, {"struct", "class"})) return token;
    name = token;
  }
  return name;
}

std::optional<KernelKind> kind_named(std::string_view word) {
  if (is_among(word, {"aic", "mix_1_0", "KERNEL_TYPE_AIC_ONLY", "KERNEL_TYPE_MIX_AIC_1_0"})) return KernelKind::Cube;
  if (is_among(word, {"aiv", "mix_0_1", "KERNEL_TYPE_AIV_ONLY", "KERNEL_TYPE_MIX_AIV_1_0"})) return KernelKind::Vector;
  if (is_among(word, {"mix_1_1", "KERNEL_TYPE_MIX_AIC_1_1"})) return KernelKind::OneToOne;
  if (is_among(word, {"mix_1_2", "KERNEL_TYPE_MIX_AIC_1_2"})) return KernelKind::Mixed;
  return std::nullopt;
}

// ascendc/core.hpp spells a task type `KernelMetaType{TYPE}`. One for a tiling key goes on `|| (KEY) == (KEY)`.
std::optional<KernelKind> task_type_in(std::span<const std::string_view> definition) {
  const auto number = [](std::string_view token) { return std::strtoull(std::string(token).c_str(), nullptr, 0); };
  std::optional<KernelKind> by_default;
  for (auto at = definition.begin(); (at = std::find(at, definition.end(), "KernelMetaType")) != definition.end();
       ++at) {
    const auto end = std::find(at, definition.end(), ";"), close = std::find(at, end, "}");
    if (close == end) continue;
    const auto condition = std::find(close, end, "|");
    if (condition == end) {
      by_default = kind_named(close[-1]);
    } else if (end - condition > 6 && number(condition[3]) == number(end[-3])) {
      return kind_named(close[-1]);
    }
  }
  return by_default;
}

void note_ascend_c_use(std::string_view scope, std::string_view token, KernelTraits& traits) {
  const bool is_place = is_among(scope, {"TPosition", "QuePosition", "Hardware", "Location"});
  // An allocator is for UB unless it says otherwise.
  const bool is_in_ub = (is_place && is_among(token, {"VECIN", "VECOUT", "VECCALC", "UB"})) ||
                        (scope == "LocalMemAllocator" && token == ">");
  const bool is_on_cube =
      is_place && is_among(token, {"A1", "B1", "C1", "A2", "B2", "C2", "CO1", "L1", "L0A", "L0B", "L0C"});
  traits.uses_vector = traits.uses_vector || is_in_ub;
  traits.uses_cube = traits.uses_cube || is_on_cube;
  traits.is_ascend_c = traits.is_ascend_c || is_in_ub || is_on_cube || is_among(token, {"LocalTensor", "g_coreType"});
  traits.knows_its_partners = traits.knows_its_partners || token == "CrossCoreWaitFlag";
}

void note_uses(std::span<const std::string_view> declaration, KernelTraits& traits) {
  for (size_t at = 0; at < declaration.size(); ++at) {
    const std::string_view token = declaration[at];
    const bool is_tile_type = at >= 2 && declaration[at - 2] == "TileType";
    traits.uses_vector =
        traits.uses_vector || is_among(token, {"PIPE_V", "VectorScope"}) || (is_tile_type && token == "Vec");
    traits.uses_cube =
        traits.uses_cube || (is_tile_type && is_among(token, {"Mat", "Left", "Right", "Acc", "Bias", "Scaling"})) ||
        is_among(token,
                 {"PIPE_M", "PIPE_MTE1", "PIPE_FIX", "TMATMUL", "TMATMUL_ACC", "TileLeft", "TileRight", "TileAcc"});
    traits.knows_its_partners =
        traits.knows_its_partners || is_among(token, {"get_subblockid", "wait_flag_dev", "set_intra_block",
                                                      "wait_intra_block", "TPipe", "TMPipe", "Mix"});
    note_ascend_c_use(at >= 2 ? declaration[at - 2] : "", token, traits);
    boost::hash_combine(traits.fingerprint, std::hash<std::string_view>{}(token));
  }
}

}  // namespace

KernelSurvey::KernelSurvey(std::string_view preprocessed, std::span<const std::filesystem::path> own_headers)
    : text_(users_text(preprocessed, own_headers)), tokens_(tokenise(text_)) {
  int depth = 0;
  for (size_t first = 0, at = 0; at < tokens_.size(); ++at) {
    const std::string_view token = tokens_[at];
    const Declaration so_far = Declaration(tokens_).subspan(first, at + 1 - first);
    const bool opens_scope = token == "{" && (is_among("namespace", {so_far[0], so_far[so_far.size() > 1 ? 1 : 0]}) ||
                                              (so_far[0] == "extern" && so_far.size() == 3));
    if (depth == 0 && (opens_scope || token == "}")) {
      first = at + 1;
      continue;
    }
    depth += bracket_step(token);
    if (depth == 0 && (token == ";" || token == "}")) {
      // What launches is host code, which no kernel can call, even if it shares a name with something that one does.
      if (std::ranges::search_n(so_far, 3, "<").empty()) declarations_.emplace(declared_name(so_far), so_far);
      first = at + 1;
    }
  }
}

std::optional<KernelTraits> KernelSurvey::traits_of(std::string_view kernel, Declaration callee) const {
  std::vector<Declaration> definitions;
  std::optional<KernelKind> stated;
  for (auto [entry, end] = declarations_.equal_range(kernel); entry != end; ++entry) {
    if (entry->second.back() == "}") definitions.push_back(entry->second);
    const Declaration head(entry->second.begin(), std::ranges::find(entry->second, kernel));
    for (const std::string_view word : head) stated = stated ? stated : kind_named(word);
  }
  if (definitions.empty()) return declares(kernel) ? std::nullopt : traits_behind(kernel);

  // Overloads, and kernels of other namespaces, cannot be told apart here.
  KernelTraits traits = follow(kernel, {definitions.front(), callee});
  traits.stated = stated ? stated : task_type_in(definitions.front());
  traits.is_ambiguous = std::ranges::any_of(definitions, [&](const Declaration& definition) {
    const KernelTraits other = follow(kernel, {definition, callee});
    return other.uses_cube != traits.uses_cube || other.uses_vector != traits.uses_vector;
  });
  return traits;
}

// A local constant may stand for any kernel that its initialiser names, so they must all state one kind.
std::optional<KernelTraits> KernelSurvey::traits_behind(std::string_view constant) const {
  const std::string_view head[] = {"constexpr", "auto", constant, "="};
  std::optional<KernelTraits> found;
  int depth = 0;
  for (auto at = std::ranges::search(tokens_, head).end(); at != tokens_.end() && (depth > 0 || *at != ";"); ++at) {
    depth += bracket_step(*at);
    const std::optional<KernelTraits> named = declares(*at) ? traits_of(*at) : std::nullopt;
    if (!named || !named->stated) continue;
    if (found && found->stated != named->stated) return std::nullopt;
    found = named;
  }
  return found;
}

KernelTraits KernelSurvey::follow(std::string_view kernel, std::vector<Declaration> pending) const {
  KernelTraits traits;
  std::set<std::string_view> seen = {kernel};
  while (!pending.empty()) {
    const Declaration declaration = pending.back();
    pending.pop_back();
    note_uses(declaration, traits);
    for (size_t at = 0; at < declaration.size(); ++at) {
      const bool is_member = at > 0 && is_among(declaration[at - 1], {".", "->"});
      if (is_member || !seen.insert(declaration[at]).second) continue;
      for (auto [entry, end] = declarations_.equal_range(declaration[at]); entry != end; ++entry)
        pending.push_back(entry->second);
    }
  }
  return traits;
}

bool is_unclear(const KernelTraits& on_cube, const KernelTraits& on_vector) {
  const bool wants_both_unguarded =
      on_cube.fingerprint == on_vector.fingerprint && on_cube.uses_cube && on_cube.uses_vector;
  // In Ascend C that is a mixed kernel, since a call on the wrong kind of core does nothing.
  return on_cube.is_ambiguous || on_vector.is_ambiguous ||
         (wants_both_unguarded && !on_cube.stated && !on_cube.is_ascend_c);
}

bool needs_core(isa::CoreKind kind, const std::optional<KernelTraits>& on_cube,
                const std::optional<KernelTraits>& on_vector) {
  const bool is_cube = kind == isa::CoreKind::Cube;
  if (!on_cube || !on_vector) return (is_cube ? on_cube : on_vector).has_value();
  if (on_cube->stated) return on_cube->stated != (is_cube ? KernelKind::Vector : KernelKind::Cube);

  // Code that tests the core's macro and speaks to its partners is mixed, even if one side only synchronises.
  const bool is_mixed =
      on_cube->fingerprint != on_vector->fingerprint && (on_cube->knows_its_partners || on_vector->knows_its_partners);
  return is_mixed || (is_cube ? on_cube->uses_cube : on_vector->uses_vector || !on_cube->uses_cube);
}

}  // namespace ascsim::compiler
