// Finished points, as a file each in DIR/points. Any number of processes may use one store at once.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "tools/compiler/subprocess.hpp"
#include "tools/sweep/result.hpp"
#include "tools/witness/observation.hpp"

namespace ascsim::sweep {

inline constexpr int kPointFormat = 2;

// The digests of their values, by name.
using Variables = std::map<std::string, std::string>;

struct StoredPoint {
  Result result;
  Variables variables;
  std::string observations;  // the name of a list, which points that read the same share
};

class PointStore {
 public:
  explicit PointStore(const std::filesystem::path& sweep_folder) : folder_(sweep_folder / "points") {}

  const std::filesystem::path& folder() const { return folder_; }

  // Throws RequestError for a damaged file, and for one of a newer format.
  std::optional<StoredPoint> find(const std::string& key) const;
  void put(const std::string& key, const compiler::Command& words, const StoredPoint& point) const;

  std::filesystem::path file_of_observations(const std::string& name) const;
  // Nothing if the list is missing or damaged.
  std::optional<witness::Observations> find_observations(const std::string& name) const;
  // Returns the list's name.
  std::string put_observations(witness::Observations observations) const;

  // The words of the points, in any format, that have none of these keys.
  std::set<compiler::Command> words_of_other_points(const std::set<std::string>& keys) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace ascsim::sweep
