// A command line in bisheng's or g++'s words, sorted by what ascsim does with each.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "ascsim/vocabulary.hpp"
#include "tools/compiler/subprocess.hpp"

namespace ascsim::compiler {

enum class Language : uint8_t { ByContent, Device, Host, C };
enum class Product : uint8_t { Program, SharedLibrary, Object };

// The name under which the driver was started. As g++ does, `ascsim cc` takes a .c file for C++; bisheng takes it for
// C.
enum class Persona : bool { Own, Bisheng };

struct SourceFile {
  std::filesystem::path path;
  Language language = Language::ByContent;
};

struct CompileOptions {
  std::vector<SourceFile> sources;
  Command flags;          // for every compile, and for the link
  Command host_standard;  // device code is always C++20
  Command link_words;     // objects, libraries and linker flags, in their order

  std::vector<isa::Architecture> architectures;  // empty if none was named
  std::vector<isa::CoreKind> core_kinds;         // empty if the source is to tell

  Product product = Product::Program;
  bool only_checks_syntax = false;
  std::filesystem::path output;
  bool lists_dependencies = false;
  std::filesystem::path dependency_file;
  std::string dependency_target;
};

bool is_source_name(std::string_view word);

// Without -D, -U and -I, which do nothing to preprocessed text or to a link. The points of a sweep differ in them.
Command without_preprocessor_flags(const Command& command);

// Throws RequestError for a missing file, and for what is not supported.
CompileOptions parse_compile_options(const Command& words, Persona persona = Persona::Own);

}  // namespace ascsim::compiler
