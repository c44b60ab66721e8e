// Reads from a pass's preprocessed text what each kernel uses, to tell which kinds of core it needs.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "ascsim/vocabulary.hpp"
#include "tools/compiler/tokens.hpp"

namespace ascsim::compiler {

enum class KernelKind : uint8_t { Cube, Vector, Mixed, OneToOne };

// Of a kernel and of everything in the user's files that it names, directly or not.
struct KernelTraits {
  std::optional<KernelKind> stated;  // by an attribute, or by Ascend C's task type
  bool is_ascend_c = false;
  bool uses_cube = false;
  bool uses_vector = false;
  bool knows_its_partners = false;  // it signals other cores, or asks which vector core it is
  bool is_ambiguous = false;        // kernels of this name differ in what they use
  size_t fingerprint = 0;           // differs between passes if their code does
};

class KernelSurvey {
 public:
  // System headers and those under `own_headers` are left out.
  KernelSurvey(std::string_view preprocessed, std::span<const std::filesystem::path> own_headers);
  KernelSurvey(const KernelSurvey&) = delete;
  KernelSurvey& operator=(const KernelSurvey&) = delete;

  // Nothing if the text defines no function of that name. `callee` adds what the launch's template arguments name.
  std::optional<KernelTraits> traits_of(std::string_view kernel, std::span<const std::string_view> callee = {}) const;
  bool declares(std::string_view name) const { return declarations_.contains(name); }
  const Tokens& tokens() const { return tokens_; }

 private:
  using Declaration = std::span<const std::string_view>;

  std::optional<KernelTraits> traits_behind(std::string_view constant) const;
  KernelTraits follow(std::string_view kernel, std::vector<Declaration> pending) const;

  std::string text_;
  Tokens tokens_;
  std::multimap<std::string_view, Declaration> declarations_;  // at namespace scope, by name
};

// Whether the source leaves open which cores a kernel needs.
bool is_unclear(const KernelTraits& on_cube, const KernelTraits& on_vector);

// Whether a kernel needs cores of kind `kind`, from its traits in the cube and the vector pass.
bool needs_core(isa::CoreKind kind, const std::optional<KernelTraits>& on_cube,
                const std::optional<KernelTraits>& on_vector);

}  // namespace ascsim::compiler
