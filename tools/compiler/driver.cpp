#include "tools/compiler/driver.hpp"

#include <algorithm>

#include "isa/errors.hpp"
#include "tools/compiler/dependencies.hpp"
#include "tools/compiler/linker.hpp"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHelp = R"(Usage: ascsim cc [FLAGS] FILE...

Compiles Ascend C and PTO kernels and their host code for the simulator. It takes the flags of bisheng and of g++.

  -c, -shared, -o FILE      Make an object or a shared library; by default a program
  -fsyntax-only             Only check the sources
  --cce-aicore-arch=ARCH    dav-c220 (A2/A3) or dav-c310 (950): mixed, or with -cube or -vec one kind of core
  --npu-arch=ARCH           dav-2201 (the default) or dav-3510; the source tells the kinds of core
  --cce-auto-sync=off       Leave out the syncs that bisheng inserts in Ascend C
  -xcce, -xc++              The files that follow are device code, or host code; by default their content tells

ASCSIM_CXX names the compiler underneath; by default clang 16 or later if there is one, or else CXX or g++.

Examples:
  ascsim cc add.cpp -o add && ascsim exec -- ./add
  ascsim cc -fPIC -shared -xcce --npu-arch=dav-2201 -O2 -std=c++17 kernel.cpp -o kernel.so
)";

void require_distinct_output(const CompileOptions& options) {
  std::error_code ignored;
  for (const SourceFile& source : options.sources) {
    if (fs::equivalent(source.path, options.output, ignored)) {
      throw RequestError("the output '" + options.output.string() + "' is one of the sources; choose another with -o");
    }
  }
}

void make_objects(const CompileOptions& options, Workshop& workshop, Headers headers) {
  if (options.sources.empty()) throw RequestError("-c needs a source file");
  if (options.sources.size() > 1 && !options.output.empty()) throw RequestError("-c with -o takes one source file");
  for (const SourceFile& source : options.sources) {
    const fs::path object = options.output.empty() ? source.path.filename().replace_extension(".o") : options.output;
    const FileSet read = compile_source(source, options, object, workshop, headers);
    if (!options.lists_dependencies) continue;
    write_text(
        options.dependency_file.empty() ? fs::path(object).replace_extension(".d") : options.dependency_file,
        format_dependencies(options.dependency_target.empty() ? object.string() : options.dependency_target, read));
  }
}

}  // namespace

void run_driver(const Command& words, std::ostream& out, std::ostream& messages, Persona persona) {
  const auto has = [&](std::string_view word) { return std::ranges::count(words, word) != 0; };
  if (has("--help") || has("-h") || has("--version")) {
    out << (has("--version") ? "ascsim " ASCSIM_VERSION "\n" : kHelp);
    return;
  }
  const CompileOptions options = parse_compile_options(words, persona);
  if (options.sources.empty() && options.link_words.empty())
    throw RequestError("there is no input file; see `ascsim cc --help`");
  require_distinct_output(options);

  Workshop workshop(messages);
  // Under this name it serves a build that is run again after each edit.
  const Headers headers = persona == Persona::Bisheng ? Headers::Precompiled : Headers::Parsed;
  if (options.only_checks_syntax) {
    for (const SourceFile& source : options.sources) compile_source(source, options, workshop.file(".o"), workshop);
    return;
  }
  if (options.product == Product::Object) return make_objects(options, workshop, headers);
  Command objects;
  for (const SourceFile& source : options.sources)
    compile_source(source, options, objects.emplace_back(workshop.file(".o")), workshop, headers);
  link(objects, options, options.output.empty() ? "a.out" : options.output, workshop);
}

}  // namespace ascsim::compiler
