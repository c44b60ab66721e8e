// Which files in a folder ascsim wrote, and so may replace or remove. A hidden list beside them has their digests.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace ascsim::sim {

// Each keeps a list of its own, so that they can share a folder.
enum class Product : uint8_t { Run, Comparison, Sweep, Dumps };

using Paths = std::vector<std::filesystem::path>;

// Throws RequestError if `output` is one of the inputs, by any name.
void require_no_input(const std::filesystem::path& output, const Paths& inputs);

// For a single file that the user has named. Throws RequestError if it is an input, or exists and lacks `mark` in its
// first lines.
void require_replaceable(const std::filesystem::path& output, std::string_view mark, const Paths& inputs);

class OwnFiles {
 public:
  // The inputs are those of the present command.
  OwnFiles(std::filesystem::path folder, Product product, Paths inputs);

  // Throws RequestError if the name is taken by an input, or by a file that is not as ascsim wrote it.
  void require_replaceable(const std::string& name) const;
  // The names of all that may go.
  std::vector<std::string> removable() const;

  // Writes into `staged` the list for the files there, and for the inputs that stay.
  void write_list(const std::filesystem::path& staged) const;
  const std::string& list_name() const { return list_name_; }

 private:
  bool is_intact(const std::string& name) const;

  std::filesystem::path folder_;
  Paths inputs_;
  std::string list_name_;
  std::map<std::string, std::string> digests_;  // by name
};

}  // namespace ascsim::sim
