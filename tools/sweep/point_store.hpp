// Finished points, as a file each in DIR/points. Any number of processes may use one store at once.
#pragma once

#include <filesystem>
#include <optional>

#include "tools/compiler/subprocess.hpp"
#include "tools/sweep/result.hpp"

namespace ascsim::sweep {

inline constexpr int kPointFormat = 1;

class PointStore {
 public:
  explicit PointStore(const std::filesystem::path& sweep_folder) : folder_(sweep_folder / "points") {}

  const std::filesystem::path& folder() const { return folder_; }

  // Throws RequestError for a damaged file, and for one of a newer format.
  std::optional<Result> find(const std::string& key) const;

  // `words` tell a reader of the file which point it is.
  void put(const std::string& key, const compiler::Command& words, const Result& result) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace ascsim::sweep
