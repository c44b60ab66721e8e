// One step's place in the build cache. Its product is kept for as long as each path that its tools tried holds what it
// held, or is still absent.
#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <optional>

#include "tools/compiler/workshop.hpp"

namespace ascsim::compiler {

// It is in ASCSIM_CACHE, or else in ascsim under the user's cache folder; empty if there is neither.
// Several processes may use it at once.
std::filesystem::path cache_folder();

// A folder with a folder for each version of the product, and beside that a file with the observations under which the
// version holds. Other threads and processes wait while one has the entry. Everything here throws filesystem_error.
class CacheEntry {
 public:
  using Writer = std::function<void(const std::filesystem::path& product)>;

  // `words` tell the step from the others in `parent`. Its compiler, ascsim and the compiler's variables are added.
  CacheEntry(const std::filesystem::path& parent, const std::filesystem::path& compiler, const Command& words,
             std::string product);

  // Whether nobody has asked for this step before.
  bool is_new() const { return is_new_; }

  std::optional<std::filesystem::path> find() const;

  // `write` runs its tools in `workshop`, and they are sure to read `input`.
  std::filesystem::path make(const std::filesystem::path& input, Workshop& workshop, const Writer& write) const;

 private:
  std::string product_;
  std::filesystem::path folder_;
  bool is_new_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock_;
};

// Removes the products in the entries of `parent`, finished or not, that were used longest ago. Their users must be
// able to do without.
void shrink_entries(const std::filesystem::path& parent, uintmax_t bytes_to_keep);

}  // namespace ascsim::compiler
