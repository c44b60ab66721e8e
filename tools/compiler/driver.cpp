#include "tools/compiler/driver.hpp"

#include <algorithm>

#include "isa/errors.hpp"
#include "tools/compiler/dependencies.hpp"
#include "tools/compiler/host_compiler.hpp"
#include "tools/compiler/installation.hpp"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHelp = R"(Usage: ascsim cc [FLAGS] FILE...

Compiles PTO kernels and their host code for the simulator. It takes the flags of bisheng and of g++.

  -c, -shared, -o FILE      Make an object or a shared library; by default a program
  -fsyntax-only             Only check the sources
  --cce-aicore-arch=ARCH    dav-c220 (A2/A3) or dav-c310 (950): mixed, or with -cube or -vec one kind of core
  --npu-arch=ARCH           dav-2201 (the default) or dav-3510; the source tells the kinds of core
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

void make_objects(const CompileOptions& options, Workshop& workshop) {
  if (options.sources.empty()) throw RequestError("-c needs a source file");
  if (options.sources.size() > 1 && !options.output.empty()) throw RequestError("-c with -o takes one source file");
  for (const SourceFile& source : options.sources) {
    const fs::path object = options.output.empty() ? source.path.filename().replace_extension(".o") : options.output;
    const FileSet read = compile_source(source, options, object, workshop);
    if (!options.lists_dependencies) continue;
    write_text(
        options.dependency_file.empty() ? fs::path(object).replace_extension(".d") : options.dependency_file,
        format_dependencies(options.dependency_target.empty() ? object.string() : options.dependency_target, read));
  }
}

// A sanitized simulator needs the sanitizers' runtime in the program that loads it.
Command sanitizer_flags() {
#ifdef ASCSIM_SANITIZE
  return {"-fsanitize=address,undefined"};
#else
  return {};
#endif
}

}  // namespace

void link(const Command& objects, const CompileOptions& options, const fs::path& output, Workshop& workshop) {
  const fs::path folder = installation().library.parent_path();
  // The simulator keeps pointers to a library's kernels and file names, so it must not be unloaded.
  const Command kind = options.product == Product::SharedLibrary ? Command{"-shared", "-Wl,-z,nodelete"} : Command{};
  // Otherwise the linker reads all that the simulator's library needs, which doubles its time.
  const bool has_own_libraries = std::ranges::any_of(options.link_words, [](const std::string& word) {
    return word.starts_with("-l") || word.find(".so") != std::string::npos;
  });
  const Command trust = has_own_libraries ? Command{} : Command{"-Wl,--allow-shlib-undefined"};
  workshop.run(Command{host_compiler(options.flags + sanitizer_flags())} + options.flags + kind + trust +
               sanitizer_flags() + objects + options.link_words +
               Command{"-L" + folder.string(), "-lascsim", "-Xlinker", "-rpath", "-Xlinker", folder, "-o", output});
}

void run_driver(const Command& words, std::ostream& out, std::ostream& messages) {
  const auto has = [&](std::string_view word) { return std::ranges::count(words, word) != 0; };
  if (has("--help") || has("-h") || has("--version")) {
    out << (has("--version") ? "ascsim " ASCSIM_VERSION "\n" : kHelp);
    return;
  }
  const CompileOptions options = parse_compile_options(words);
  if (options.sources.empty() && options.link_words.empty())
    throw RequestError("there is no input file; see `ascsim cc --help`");
  require_distinct_output(options);

  Workshop workshop(messages);
  if (options.only_checks_syntax) {
    for (const SourceFile& source : options.sources) compile_source(source, options, workshop.file(".o"), workshop);
    return;
  }
  if (options.product == Product::Object) return make_objects(options, workshop);
  Command objects;
  for (const SourceFile& source : options.sources)
    compile_source(source, options, objects.emplace_back(workshop.file(".o")), workshop);
  link(objects, options, options.output.empty() ? "a.out" : options.output, workshop);
}

}  // namespace ascsim::compiler
