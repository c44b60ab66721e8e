// What a run found at a path. Its result holds for as long as all its observations do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/witness/record.hpp"

namespace ascsim::witness {

enum class Found : uint8_t {
  Nothing,
  File,
  Folder,
  Listing,  // a folder whose names were read
  Other,    // a device, a pipe, or a file that may not be read
  // These two never hold.
  Changing,  // it changed while the run went on
  Unseen,    // a program or a search that the witness could not follow
};

struct Observation {
  std::string path;  // as the run spelled it
  Found found = Found::Nothing;
  std::string digest;  // of a file's contents, or of a listing's names; empty if only the stamp tells
  Stamp stamp;         // unless it is zero, a file that still has it need not be read

  bool holds() const;
  // Why it does not hold, such as "'a.hpp' has changed".
  std::string describe_change() const;
};

using Observations = std::vector<Observation>;

// Reading a compiler's own files takes as long as a small compile. A stamp does as well while a file stays where it is.
enum class LargeFiles : uint8_t { AreRead, GoByStamp };

Stamp stamp_of(const std::string& path);
Observation observe(const std::string& path, bool lists_folder = false, LargeFiles large = LargeFiles::AreRead);

// A line for each. Nothing is parsed from damaged text.
std::string to_text(const Observations& observations);
std::optional<Observations> parse_observations(const std::string& text);

}  // namespace ascsim::witness
