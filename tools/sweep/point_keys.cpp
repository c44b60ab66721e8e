#include "tools/sweep/point_keys.hpp"

#include <set>

#include "sim/files/digest.hpp"
#include "tools/compiler/installation.hpp"

namespace ascsim::sweep {

namespace fs = std::filesystem;

std::vector<fs::path> parts_of_ascsim() {
  const compiler::Installation& installed = compiler::installation();
  const fs::path kernels = installed.library.parent_path() / "../share/ascsim/kernels";  // as the library spells it
  return {installed.program, installed.library, installed.headers[0], installed.headers[1], kernels};
}

std::string digest_of_ascsim() {
  std::string digests;
  for (const fs::path& part : parts_of_ascsim()) {
    std::error_code is_a_file;
    std::set<fs::path> files(fs::recursive_directory_iterator(part, is_a_file), {});
    files.insert(part);
    for (const fs::path& file : files) digests += digest_of_file(file).value_or("");
  }
  return digest_of(digests);
}

std::string point_key(const std::string& ascsim_digest, const Command& words) {
  std::string text = ascsim_digest;
  for (const std::string& word : words) text += '\0' + word;
  return digest_of(text);
}

}  // namespace ascsim::sweep
