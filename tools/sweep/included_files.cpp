#include "tools/sweep/included_files.hpp"

#include <algorithm>
#include <fstream>
#include <set>
#include <sstream>

#include "tools/compiler/compile_options.hpp"
#include "tools/compiler/installation.hpp"

namespace ascsim::sweep {
namespace {

namespace fs = std::filesystem;
using compiler::Command;
using Paths = std::vector<fs::path>;

// Of "-IDIR" and "-I DIR".
Paths values_of(const Command& words, std::initializer_list<std::string_view> flags) {
  Paths values;
  for (size_t at = 0; at < words.size(); ++at) {
    for (const std::string_view flag : flags) {
      if (words[at] == flag && at + 1 < words.size()) values.emplace_back(words[at + 1]);
      if (words[at] != flag && words[at].starts_with(flag)) values.emplace_back(words[at].substr(flag.size()));
    }
  }
  return values;
}

Paths search_folders(const Command& words) {
  Paths folders = values_of(words, {"-I", "-isystem", "-iquote", "-idirafter"});
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
    std::istringstream list(compiler::environment_variable(name));
    for (std::string folder; std::getline(list, folder, ':');) folders.emplace_back(folder);
  }
  return folders;
}

// The first "name" or <name>, or else nothing.
std::string name_in(const std::string& text) {
  const size_t open = text.find_first_of("\"<");
  const size_t close = open == std::string::npos ? open : text.find(text[open] == '<' ? '>' : '"', open + 1);
  return close == std::string::npos ? "" : text.substr(open + 1, close - open - 1);
}

bool is_code(const fs::path& file) {
  const std::string extension = file.extension();
  return extension.starts_with(".h") || extension == ".inc" || extension == ".inl" || extension == ".def" ||
         compiler::is_source_name(file.native());
}

class Scan {
 public:
  explicit Scan(const Command& words) : folders_(search_folders(words)) {
    for (const std::string& word : words) {
      if (compiler::is_source_name(word)) add(word);
    }
    for (const fs::path& header : values_of(words, {"-include"})) add_from_any_folder(header, ".");
    // NOLINTNEXTLINE(modernize-loop-convert): reading a file adds to the list
    for (size_t next = 0; next < files.size(); ++next) read(fs::path(files[next]));
  }

  Paths files;

 private:
  void add(const fs::path& file) {
    std::error_code ignored;
    if (fs::is_regular_file(file, ignored) && seen_.insert(fs::canonical(file, ignored)).second) files.push_back(file);
  }

  void add_from_any_folder(const fs::path& name, const fs::path& own_folder) {
    add(own_folder / name);
    for (const fs::path& folder : folders_) add(folder / name);
  }

  // A macro can name any header that the compiler would find.
  void add_all_within_reach(const fs::path& own_folder) {
    Paths folders = folders_;
    folders.push_back(own_folder);
    for (const fs::path& folder : folders) {
      if (!listed_.insert(folder).second) continue;
      std::set<fs::path> sorted;
      std::error_code error;
      for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error), end;
           !error && entry != end; entry.increment(error)) {
        if (is_code(entry->path()) && entry->path().extension() != ".html") sorted.insert(entry->path());
      }
      for (const fs::path& file : sorted) add(file);
    }
  }

  void read(const fs::path& file) {
    const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
    std::ifstream text(file);
    for (std::string line; std::getline(text, line);) {
      const size_t hash = line.find('#'), directive = line.find_first_not_of(" \t", hash + 1);
      if (hash == std::string::npos || directive == std::string::npos || line.compare(directive, 7, "include") != 0)
        continue;
      if (const std::string name = name_in(line.substr(directive)); !name.empty()) {
        add_from_any_folder(name, folder);
      } else if (line.find_first_not_of(" \t") == hash) {
        add_all_within_reach(folder);
      }
    }
  }

  Paths folders_;
  std::set<fs::path> seen_;
  std::set<fs::path> listed_;
};

}  // namespace

Paths included_files(const Command& words) {
  Paths files = Scan(words).files;
  for (const fs::path& folder : values_of(words, {"-L"})) {
    for (const fs::path& name : values_of(words, {"-l"})) {
      for (const char* extension : {".so", ".a"}) files.push_back(folder / ("lib" + name.string() + extension));
    }
  }
  return files;
}

}  // namespace ascsim::sweep
