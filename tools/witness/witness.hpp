// Learns which paths some processes and all their children tried, found or not, from a library preloaded into them.
#pragma once

#include <filesystem>
#include <set>

#include "tools/witness/observation.hpp"

namespace ascsim::witness {

struct Testimony {
  Observations observations;      // without what the processes made themselves
  std::set<std::string> written;  // by full_name(); no temporary files
  bool reads_what_it_writes = false;
};

// One name for the spellings of a path.
std::string full_name(const std::filesystem::path& path);

enum class LoadedCode : uint8_t { Counts, IsLeftOut };

class Witness {
 public:
  // `library` is the one to preload, and `log` a new file in a private folder. Throws RequestError.
  Witness(const std::filesystem::path& library, std::filesystem::path log);

  // NAME=VALUE, for the processes to be witnessed.
  std::vector<std::string> variables() const;

  // Leaves out a file, or all in a folder.
  void ignore(const std::filesystem::path& path);

  // Once the processes have ended. They are known to have used `used`; if that was not seen, nothing is believed.
  Testimony testimony(const std::filesystem::path& used, LoadedCode code = LoadedCode::Counts,
                      Digests digests = Digests::OfAllFiles) const;

 private:
  std::string library_;
  std::filesystem::path log_;
  std::vector<std::filesystem::path> ignored_;
};

}  // namespace ascsim::witness
