#include "tools/compiler/precompiled_headers.hpp"

#include <sstream>

#include "sim/files/digest.hpp"
#include "tools/compiler/cache_entry.hpp"
#include "tools/compiler/tokens.hpp"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kBytesToKeep = uintmax_t{512} << 20;

// These have done their work in the text, so the points of a sweep over a macro share their headers.
Command without_preprocessor_flags(const Command& command) {
  Command kept;
  for (size_t at = 0; at < command.size(); ++at) {
    const std::string_view word = command[at];
    if (!is_among(word.substr(0, 2), {"-D", "-U", "-I"})) {
      kept.emplace_back(word);
    } else if (word.size() == 2) {
      ++at;
    }
  }
  return kept;
}

// clang would otherwise need the text's file again.
Command precompiling_flags(bool for_clang) {
  return for_clang ? Command{"-c", "-Xclang", "-emit-pch", "-Xclang", "-fmodules-embed-all-files"}
                   : Command{"-xc++-header", "-fpreprocessed"};
}

// A failure may pass, as a full disk does. A warning will not, so it is remembered by an empty product.
fs::path make(const CacheEntry& entry, const HeaderRequest& request) {
  std::ostringstream unseen;
  Workshop workshop(unseen);
  const fs::path source = workshop.file(".ii");
  write_text(source, request.text_to_compile());
  return entry.make(source, workshop, [&](const fs::path& product) {
    const std::optional<std::string> messages =
        workshop.attempt(request.compile + precompiling_flags(request.is_for_clang) + Command{source, "-o", product});
    if (!messages) throw fs::filesystem_error("", product, std::make_error_code(std::errc::io_error));
    if (!messages->empty()) fs::resize_file(product, 0);
  });
}

}  // namespace

std::optional<fs::path> precompiled_headers(const HeaderRequest& request) {
  const fs::path folder = cache_folder() / "headers";
  try {
    const CacheEntry entry(folder, request.compile.front(),
                           without_preprocessor_flags(request.compile) + Command{digest_of(request.text)},
                           "headers.pch");
    // g++ takes twice as long to precompile headers as to compile them, so it waits until they come again.
    if (entry.is_new() && !request.is_for_clang) return std::nullopt;
    std::optional<fs::path> product = entry.find();
    if (!product) {
      shrink_entries(folder, kBytesToKeep);
      product = make(entry, request);
    }
    return fs::is_empty(*product) ? std::nullopt : product;
  } catch (const fs::filesystem_error&) {
    return std::nullopt;
  }
}

}  // namespace ascsim::compiler
