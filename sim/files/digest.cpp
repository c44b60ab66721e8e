#include "sim/files/digest.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <fstream>
#include <memory>

namespace ascsim {
namespace {

std::string to_text(XXH128_hash_t hash) { return fmt::format("{:016x}{:016x}", hash.high64, hash.low64); }

}  // namespace

std::string digest_of(std::string_view bytes) { return to_text(XXH3_128bits(bytes.data(), bytes.size())); }

std::optional<std::string> digest_of_file(const std::filesystem::path& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  XXH3_128bits_reset(state.get());
  std::ifstream file(path, std::ios::binary);
  for (std::string part(size_t{1} << 16, '\0'); file.read(part.data(), std::ssize(part)).gcount() > 0;)
    XXH3_128bits_update(state.get(), part.data(), static_cast<size_t>(file.gcount()));
  return file.eof() ? std::optional(to_text(XXH3_128bits_digest(state.get()))) : std::nullopt;
}

}  // namespace ascsim
