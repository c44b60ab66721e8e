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

// Reading all of a compiler's libraries and headers takes as long as a small compile. A file without a digest goes by
// its stamp alone, so a copy of it does not count as the same.
enum class Digests : uint8_t { OfAllFiles, OfSmallNewFiles };

Stamp stamp_of(const std::string& path);
Observation observe(const std::string& path, bool lists_folder = false, Digests digests = Digests::OfAllFiles);

// A line for each. Nothing is parsed from damaged text.
std::string to_text(const Observations& observations);
std::optional<Observations> parse_observations(const std::string& text);

}  // namespace ascsim::witness
