#include "sim/checks/source/source_files.hpp"

#include <dlfcn.h>

#include <boost/algorithm/string/trim.hpp>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "isa/decoding.hpp"

namespace ascsim::sim {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kLargestSource = 16 << 20;

fs::path shared_files() {
  Dl_info library{};
  if (dladdr(reinterpret_cast<const void*>(&shared_files), &library) == 0) return {};
  return fs::path(library.dli_fname).parent_path() / "../share/ascsim";
}

// A compiler takes comments in any encoding, such as GBK. Of such a file only the ASCII can be shown as it was meant.
std::string shown_text(std::string_view bytes) {
  try {
    return decode_text(bytes);
  } catch (const EncodingError&) {
    std::string text;
    for (const char& byte : bytes)
      text += static_cast<unsigned char>(byte) < 0x80 ? std::string_view(&byte, 1) : "\ufffd";
    return text;
  }
}

}  // namespace

std::vector<std::string> read_source(const std::string& file, const std::set<std::string>& folders) {
  std::vector<fs::path> candidates;
  candidates.reserve(folders.size() + 2);
  for (const std::string& folder : folders) candidates.push_back(folder / fs::path(file));
  candidates.insert(candidates.end(), {file, shared_files() / file});

  std::vector<std::string> lines;
  for (const fs::path& path : candidates) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored) || fs::file_size(path, ignored) > kLargestSource) continue;
    std::istringstream text(shown_text((std::ostringstream() << std::ifstream(path).rdbuf()).str()));
    for (std::string line; std::getline(text, line);) lines.push_back(boost::trim_right_copy(line));
    break;
  }
  return lines;
}

std::string trimmed_line(const std::vector<std::string>& source, int line) {
  return line >= 1 && line <= std::ssize(source) ? boost::trim_copy(source[static_cast<size_t>(line - 1)]) : "";
}

}  // namespace ascsim::sim
