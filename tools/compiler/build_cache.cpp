#include "tools/compiler/build_cache.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/interprocess/sync/file_lock.hpp>
#include <fstream>
#include <functional>
#include <map>

#include "isa/errors.hpp"
#include "sim/files/digest.hpp"
#include "tools/compiler/driver.hpp"
#include "tools/compiler/host_compiler.hpp"
#include "tools/compiler/installation.hpp"
#include "tools/witness/variables.hpp"
#include "tools/witness/witness.hpp"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;
using Clock = fs::file_time_type::clock;

struct Step {
  Command words;
  fs::path input;  // one file that its tools are sure to read
  std::string product;
  std::function<void(const fs::path&)> write_to;
};

// What g++, clang and the linker take from the environment. A script around them may take anything.
Command compiler_variables(const fs::path& compiler) {
  static const std::set<std::string> kKnown = {
      "PATH",         "CPATH",       "CPLUS_INCLUDE_PATH", "COMPILER_PATH",     "GCC_EXEC_PREFIX",
      "LIBRARY_PATH", "LD_RUN_PATH", "LD_LIBRARY_PATH",    "SOURCE_DATE_EPOCH", "CCC_OVERRIDE_OPTIONS"};
  const bool is_script = std::ifstream(compiler).get() == '#';
  Command variables;
  for (const auto& [name, value] : witness::lasting_variables()) {
    if (is_script || kKnown.contains(name)) variables.push_back(fmt::format("{}={}", name, value));
  }
  return variables;
}

// All that decides a step's result without being a file that its tools read.
Command circumstances(const fs::path& compiler) {
  const fs::path ascsim = fs::canonical("/proc/self/exe");
  return Command{fs::current_path(), compiler, ascsim, std::to_string(witness::stamp_of(ascsim).changed_ns)} +
         compiler_variables(compiler);
}

// A step's folder in the cache. It has a folder for each version of the product, and beside that a file with the
// observations under which the version holds.
class Entry {
 public:
  explicit Entry(const Step& step) : step_(step) {
    const Command words = circumstances(host_compiler(step.words)) + step.words + Command{step.product};
    folder_ = cache_folder() / digest_of(fmt::format("{}", fmt::join(words, "\n")));
    fs::create_directories(folder_);
    if (!std::ofstream(folder_ / "lock", std::ios::app))
      throw fs::filesystem_error("", folder_, {errno, std::generic_category()});
    lock_ = boost::interprocess::file_lock((folder_ / "lock").c_str());
    lock_.lock();
  }

  // Each observed path is tried again here, so a sweep that witnesses this process learns of them without a compile.
  std::optional<fs::path> find() const {
    for (const auto& [used, version] : versions()) {
      const auto observations = witness::parse_observations(read_text(observations_of(version)));
      if (!observations || !std::ranges::all_of(*observations, &witness::Observation::holds)) continue;
      if (!fs::exists(version / step_.product)) continue;
      fs::last_write_time(version, Clock::now());
      return version / step_.product;
    }
    return std::nullopt;
  }

  fs::path make(Workshop& workshop) const {
    remove_old_versions();
    const fs::path unfinished = folder_ / "unfinished";
    witness::Witness witness(installation().witness, workshop.file(".witness"));
    witness.ignore(cache_folder());
    // ccache would stand between the witness and the headers, and its own files change at every use.
    workshop.set_variables(witness.variables() + Command{"CCACHE_DISABLE=1"});
    step_.write_to(unfinished);
    const std::string observations = witness::to_text(witness.testimony(step_.input).observations);

    // The link names its objects by these paths, so it is done again exactly when their contents differ.
    const fs::path version = folder_ / digest_of(read_text(unfinished));
    fs::create_directory(version);
    fs::rename(unfinished, version / step_.product);
    write_text(observations_of(version), observations);
    return version / step_.product;
  }

 private:
  static fs::path observations_of(fs::path version) { return version += ".observed"; }

  // The one that was used last comes first.
  std::multimap<Clock::time_point, fs::path, std::greater<>> versions() const {
    std::multimap<Clock::time_point, fs::path, std::greater<>> found;
    for (const auto& file : fs::directory_iterator(folder_)) {
      if (file.is_directory()) found.emplace(file.last_write_time(), file);
    }
    return found;
  }

  // Another run may be about to use a recent version.
  void remove_old_versions() const {
    for (const auto& [used, version] : versions()) {
      if (used > Clock::now() - std::chrono::hours(24)) continue;
      fs::remove(observations_of(version));
      fs::remove_all(version);
    }
  }

  const Step& step_;
  fs::path folder_;
  boost::interprocess::file_lock lock_;
};

fs::path cached(const Step& step, Workshop& workshop) {
  const Entry entry(step);
  const std::optional<fs::path> product = entry.find();
  return product ? *product : entry.make(workshop);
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
    const auto compile = [&](const fs::path& object) { compile_source(source, options, object, workshop); };
    objects.push_back(cached({words, source.path, "object.o", compile}, workshop));
  }
  const Command words =
      options.flags + objects + options.link_words + Command{std::to_string(static_cast<int>(options.product))};
  const auto link_them = [&](const fs::path& product) { link(objects, options, product, workshop); };
  return cached({words, objects.front(), name, link_them}, workshop);
}

}  // namespace

fs::path cache_folder() {
  for (const auto& [name, below] :
       {std::pair{"ASCSIM_CACHE", ""}, {"XDG_CACHE_HOME", "ascsim"}, {"HOME", ".cache/ascsim"}}) {
    const std::string folder = environment_variable(name);
    if (!folder.empty()) return fs::absolute(folder) / below / "builds";
  }
  return {};
}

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
