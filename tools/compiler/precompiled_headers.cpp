#include "tools/compiler/precompiled_headers.hpp"

#include <sstream>

#include "sim/files/digest.hpp"
#include "tools/compiler/cache_entry.hpp"
#include "tools/compiler/compile_options.hpp"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kBytesToKeep = uintmax_t{512} << 20;

// Without the embedding, clang would need the text's file again. The templates in a user's header are instantiated no
// earlier than usual, as they may rely on what the source declares further down.
Command precompiling_flags(const SplitText& split, const HeaderRequest& request) {
  if (!request.is_for_clang) return {"-xc++-header", "-fpreprocessed"};
  const Command flags = {"-c", "-Xclang", "-emit-pch", "-Xclang", "-fmodules-embed-all-files"};
  return &split == &request.libraries ? flags + Command{"-Xclang", "-fpch-instantiate-templates"} : flags;
}

fs::path headers_folder() { return cache_folder() / "headers"; }

CacheEntry entry_of(const SplitText& split, const HeaderRequest& request) {
  return {headers_folder(), request.compile.front(),
          without_preprocessor_flags(request.compile) + Command{digest_of(split.headers)}, "headers.pch"};
}

// A message about the text would come each time, so it is remembered by an empty product. Other failures may pass.
fs::path make(const CacheEntry& entry, const SplitText& split, const HeaderRequest& request) {
  shrink_entries(headers_folder(), kBytesToKeep);
  std::ostringstream unseen;
  Workshop workshop(unseen);
  const fs::path source = workshop.file(".ii");
  write_text(source, request.rewrite(split.headers));
  return entry.make(source, workshop, [&](const fs::path& product) {
    const Attempt attempt =
        workshop.attempt(request.compile + precompiling_flags(split, request) + Command{source, "-o", product});
    if (attempt.is_clean()) return;
    write_text(product, "");
    if (!attempt.has_succeeded && !attempt.mentions(kIncluderOfHeaders))
      throw fs::filesystem_error("", product, std::make_error_code(std::errc::io_error));
  });
}

std::optional<PrecompiledHeaders> obtain(const CacheEntry& entry, const SplitText& split,
                                         const HeaderRequest& request) {
  const std::optional<fs::path> found = entry.find();
  const fs::path file = found ? *found : make(entry, split, request);
  if (fs::is_empty(file)) return std::nullopt;
  return PrecompiledHeaders{file, split};
}

// Precompiling takes clang little longer than compiling, so it starts with all headers. g++ takes twice as long, and
// waits until they come again. So does clang once the user's own headers have changed, as they may be what is edited.
std::optional<PrecompiledHeaders> choose(const HeaderRequest& request) {
  const bool is_first_sight = entry_of(request.libraries, request).is_new();
  if (request.all_headers) {
    const CacheEntry entry = entry_of(*request.all_headers, request);
    if (!entry.is_new() || (is_first_sight && request.is_for_clang)) {
      if (auto headers = obtain(entry, *request.all_headers, request)) return headers;
    }
  }
  if (is_first_sight && !request.is_for_clang) return std::nullopt;
  return obtain(entry_of(request.libraries, request), request.libraries, request);
}

}  // namespace

std::optional<PrecompiledHeaders> precompiled_headers(const HeaderRequest& request) {
  try {
    return choose(request);
  } catch (const fs::filesystem_error&) {
    return std::nullopt;
  }
}

}  // namespace ascsim::compiler
