#include "tools/compiler/linker.hpp"

#include <algorithm>

#include "tools/compiler/host_compiler.hpp"
#include "tools/compiler/installation.hpp"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;

// A sanitized simulator needs the sanitizers' runtime in the program that loads it.
Command sanitizer_flags() {
#ifdef ASCSIM_SANITIZE
  return {"-fsanitize=address,undefined"};
#else
  return {};
#endif
}

// `linker` comes before the user's flags, so that a choice of theirs wins.
Command link_command(const Command& linker, const Command& objects, const CompileOptions& options,
                     const fs::path& output) {
  const fs::path folder = installation().library.parent_path();
  // The simulator keeps pointers to a library's kernels and file names, so it must not be unloaded.
  const Command kind = options.product == Product::SharedLibrary ? Command{"-shared", "-Wl,-z,nodelete"} : Command{};
  // Otherwise the linker reads all that the simulator's library needs, which doubles its time.
  const bool has_own_libraries = std::ranges::any_of(options.link_words, [](const std::string& word) {
    return word.starts_with("-l") || word.find(".so") != std::string::npos;
  });
  const Command trust = has_own_libraries ? Command{} : Command{"-Wl,--allow-shlib-undefined"};
  return Command{host_compiler(options.flags + sanitizer_flags())} + linker + options.flags + kind + trust +
         sanitizer_flags() + objects + options.link_words +
         Command{"-L" + folder.string(), "-lascsim", "-Xlinker", "-rpath", "-Xlinker", folder, "-o", output};
}

// Empty if none is installed. gold comes with most binutils, and lld takes longer to start than the others to link.
Command faster_linker() {
  for (const std::string name : {"gold", "mold", "lld"}) {
    if (find_program("ld." + name)) return {"-fuse-ld=" + name};
  }
  return {};
}

}  // namespace

void link(const Command& objects, const CompileOptions& options, const fs::path& output, Workshop& workshop) {
  workshop.run(link_command({}, objects, options, output));
}

void link_quickly(const Command& objects, const CompileOptions& options, const fs::path& output, Workshop& workshop) {
  // Linkers differ in how they search libraries, and in their flags.
  const Command linker = options.link_words.empty() ? faster_linker() : Command{};
  if (!linker.empty() && workshop.attempt(link_command(linker, objects, options, output)) == "") return;
  link(objects, options, output, workshop);
}

}  // namespace ascsim::compiler
