#include "tools/compiler/linker.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "tools/compiler/cache_entry.hpp"
#include "tools/compiler/host_compiler.hpp"
#include "tools/compiler/installation.hpp"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;

// Stand-ins for the files of a link. clang insists that an input exists, and its link has no other use for this one.
constexpr const char* kObjects = "/dev/null";
constexpr const char* kOutput = "ascsim-output";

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

// Empty if none is installed. gold comes with most binutils, but lists its folders, which the cache must then check.
Command faster_linker() {
  for (const std::string name : {"mold", "gold", "lld"}) {
    if (find_program("ld." + name)) return {"-fuse-ld=" + name};
  }
  return {};
}

// clang takes longer to start than the linker takes to link, so it is asked once what it would run. Empty if it
// complains, or does not name exactly one command.
Command command_behind_clang(const Command& by_clang) {
  const Command question = without_preprocessor_flags(by_clang) + Command{"-###"};
  const CacheEntry entry(cache_folder(), by_clang.front(), question, "link.txt");
  std::optional<fs::path> answer = entry.find();
  if (!answer) {
    std::ostringstream unseen;
    Workshop workshop(unseen);
    answer = entry.make(by_clang.front(), workshop,
                        [&](const fs::path& product) { write_text(product, workshop.attempt(question).messages); });
  }
  Command command;
  std::istringstream lines(read_text(*answer));
  for (std::string line; std::getline(lines, line);) {
    const bool is_command = line.starts_with(" \"");
    const bool is_complaint = line.starts_with("clang") && !line.starts_with("clang version");
    if ((is_command && !command.empty()) || is_complaint) return {};
    std::istringstream words(is_command ? line : "");
    for (std::string word; words >> std::quoted(word);) command.push_back(word);
  }
  return command;
}

}  // namespace

void link(const Command& objects, const CompileOptions& options, const fs::path& output, Workshop& workshop) {
  workshop.run(link_command({}, objects, options, output));
}

QuickLink::QuickLink(const CompileOptions& options) : options_(options) {
  // Linkers differ in how they search libraries, and in their flags.
  if (!options.link_words.empty()) return;
  const Command by_compiler = link_command(faster_linker(), {kObjects}, options, kOutput);
  command_ = is_recent_clang(by_compiler.front()) ? command_behind_clang(by_compiler) : by_compiler;
}

void QuickLink::run(const Command& objects, const fs::path& output, Workshop& workshop) const {
  Command command;
  for (const std::string& word : command_)
    command = std::move(command) + (word == kObjects ? objects : Command{word == kOutput ? output.native() : word});
  if (command.empty() || !workshop.attempt(command).is_clean()) link(objects, options_, output, workshop);
}

}  // namespace ascsim::compiler
