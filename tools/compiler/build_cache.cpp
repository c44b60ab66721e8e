#include "tools/compiler/build_cache.hpp"

#include <fmt/format.h>

#include "isa/errors.hpp"
#include "tools/compiler/host_compiler.hpp"
#include "tools/compiler/kernel_compiler.hpp"
#include "tools/compiler/linker.hpp"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;

struct Step {
  Command words;
  fs::path input;  // one file that its tools are sure to read
  std::string product;
  CacheEntry::Writer write_to;
};

fs::path cached(const Step& step, Workshop& workshop) {
  const CacheEntry entry(cache_folder(), host_compiler(step.words), Command{fs::current_path()} + step.words,
                         step.product);
  const std::optional<fs::path> product = entry.find();
  return product ? *product : entry.make(step.input, workshop, step.write_to);
}

fs::path build(const CompileOptions& options, const std::string& name, Workshop& workshop) {
  Command target;
  for (const auto architecture : options.architectures)
    target.push_back(fmt::format("architecture {}", static_cast<int>(architecture)));
  for (const auto kind : options.core_kinds) target.push_back(fmt::format("core {}", static_cast<int>(kind)));

  Command objects;
  for (const SourceFile& source : options.sources) {
    const Command words = options.flags + options.host_standard + target +
                          Command{source.path, std::to_string(static_cast<int>(source.language))};
    const auto compile = [&](const fs::path& object) {
      compile_source(source, options, object, workshop, Headers::Precompiled);
    };
    objects.push_back(cached({words, source.path, "object.o", compile}, workshop));
  }
  const QuickLink link(options);
  const Command words = options.flags + objects + options.link_words + link.command() +
                        Command{std::to_string(static_cast<int>(options.product))};
  const auto link_them = [&](const fs::path& product) { link.run(objects, product, workshop); };
  return cached({words, objects.front(), name, link_them}, workshop);
}

}  // namespace

fs::path build_cached(const CompileOptions& options, const std::string& name, std::ostream& messages) {
  if (cache_folder().empty()) throw RequestError("there is no folder for compiled kernels; name one in ASCSIM_CACHE");
  Workshop workshop(messages);
  try {
    return build(options, name, workshop);
  } catch (const fs::filesystem_error& error) {
    throw RequestError(fmt::format("cannot use the cache at '{}': {}; name another folder in ASCSIM_CACHE",
                                   error.path1().string(), error.code().message()));
  }
}

}  // namespace ascsim::compiler
