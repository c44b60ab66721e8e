#include "tools/compiler/build_cache.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <boost/interprocess/sync/file_lock.hpp>
#include <fstream>
#include <functional>
#include <sstream>

#include "isa/errors.hpp"
#include "tools/compiler/driver.hpp"
#include "tools/compiler/installation.hpp"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;

// Writes the product to the path that it is given, and returns what it read.
using Step = std::function<FileSet(const fs::path&)>;

std::string size_and_time_of(const fs::path& file) {
  return fmt::format("{} {} {}", fs::canonical(file).string(), fs::file_size(file),
                     fs::last_write_time(file).time_since_epoch().count());
}

// Shared libraries are large, and a product takes only their names.
std::string digest_of_contents(const FileSet& files) {
  std::string digests;
  for (const fs::path& file : files) {
    const bool is_library = boost::trim_right_copy_if(file.string(), boost::is_any_of(".0123456789")).ends_with(".so");
    digests += !fs::exists(file) ? "gone" : is_library ? size_and_time_of(file) : digest_of(read_text(file));
  }
  return digest_of(digests);
}

fs::path cache_folder() {
  for (const auto& [name, below] :
       {std::pair{"ASCSIM_CACHE", ""}, {"XDG_CACHE_HOME", "ascsim"}, {"HOME", ".cache/ascsim"}}) {
    if (const std::string folder = environment_variable(name); !folder.empty()) return fs::absolute(folder) / below;
  }
  throw RequestError("there is no folder for compiled kernels; name one in ASCSIM_CACHE");
}

// All that decides a step's result without being a file that it reads.
Command circumstances() {
  Command words = {fs::current_path()};
  for (const fs::path& tool : {host_compiler(), fs::path("/proc/self/exe")}) words.push_back(size_and_time_of(tool));
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) words.push_back(environment_variable(name));
  return words;
}

// Another run may be about to use a recent version.
void remove_old_versions(const fs::path& entry) {
  for (const auto& version : fs::directory_iterator(entry)) {
    if (version.is_directory() &&
        version.last_write_time() < fs::file_time_type::clock::now() - std::chrono::hours(24)) {
      fs::remove_all(version);
    }
  }
}

// An entry is a command's folder. It holds the list of files that the command last read, and a folder for each
// version of their contents.
fs::path cached(const Command& command, const std::string& name, const Step& step) {
  const fs::path entry =
      cache_folder() / digest_of(fmt::format("{}", fmt::join(circumstances() + command + Command{name}, "\n")));
  fs::create_directories(entry);
  if (!std::ofstream(entry / "lock", std::ios::app))
    throw fs::filesystem_error("", entry, {errno, std::generic_category()});
  boost::interprocess::file_lock file_lock((entry / "lock").c_str());
  const std::lock_guard lock(file_lock);

  FileSet read;
  std::ifstream list(entry / "read");
  for (fs::path file; list >> file;) read.insert(file);
  if (fs::path product = entry / digest_of_contents(read) / name; !read.empty() && fs::exists(product)) return product;

  remove_old_versions(entry);
  write_text(entry / "began", "");
  read = step(entry / "unfinished");
  const std::string digest = digest_of_contents(read);
  // What was saved while the step ran may not be what it read, so that product is used once and not found again.
  const auto was_saved_since = [began = fs::last_write_time(entry / "began"),
                                now = fs::file_time_type::clock::now()](const fs::path& file) {
    std::error_code gone;
    const auto saved = fs::last_write_time(file, gone);
    return gone || (saved > began && saved <= now);
  };
  const fs::path version =
      entry / (std::ranges::any_of(read, was_saved_since) ? fmt::format("once-{}", getpid()) : digest);
  fs::create_directories(version);
  fs::rename(entry / "unfinished", version / name);

  std::ostringstream names;
  for (const fs::path& file : read) names << file << '\n';
  write_text(entry / "read.new", names.str());
  fs::rename(entry / "read.new", entry / "read");
  return version / name;
}

// The linker lists one file on each indented line.
FileSet files_in_link_list(const std::string& list) {
  FileSet files;
  std::istringstream lines(list);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("  "))
      files.insert(fs::absolute(line.substr(2, line.size() - (line.ends_with(" \\") ? 4 : 2))));
  }
  return files;
}

fs::path build(CompileOptions options, const std::string& name, Workshop& workshop) {
  Command target;
  for (const auto architecture : options.architectures)
    target.push_back(fmt::format("architecture {}", static_cast<int>(architecture)));
  for (const auto kind : options.core_kinds) target.push_back(fmt::format("core {}", static_cast<int>(kind)));

  Command objects;
  for (const SourceFile& source : options.sources) {
    const Command command = options.flags + options.host_standard + target +
                            Command{source.path, std::to_string(static_cast<int>(source.language))};
    objects.push_back(cached(command, "object.o", [&](const fs::path& object) {
      return compile_source(source, options, object, workshop);
    }));
  }
  const Command command =
      options.flags + objects + options.link_words + Command{std::to_string(static_cast<int>(options.product))};
  return cached(command, name, [&](const fs::path& product) {
    const fs::path list = workshop.file(".d");
    options.link_words.insert(options.link_words.end(), {"-Xlinker", "--dependency-file=" + list.string()});
    link(objects, options, product, workshop);
    return files_in_link_list(read_text(list));
  });
}

}  // namespace

std::string digest_of(std::string_view bytes) { return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes)); }

fs::path build_cached(const CompileOptions& options, const std::string& name, std::ostream& messages) {
  Workshop workshop(messages);
  try {
    return build(options, name, workshop);
  } catch (const fs::filesystem_error& error) {
    throw RequestError(fmt::format("cannot use the cache at '{}': {}; name another folder in ASCSIM_CACHE",
                                   error.path1().string(), error.code().message()));
  }
}

}  // namespace ascsim::compiler
