// Digests are 32 hexadecimal digits of XXH3. They tell changed bytes apart, and are no defence against forged ones.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace ascsim {

std::string digest_of(std::string_view bytes);

// Nothing for what is not a readable file.
std::optional<std::string> digest_of_file(const std::filesystem::path& path);

}  // namespace ascsim
