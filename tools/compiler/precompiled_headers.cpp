#include "tools/compiler/precompiled_headers.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "sim/files/digest.hpp"
#include "tools/compiler/cache_entry.hpp"
#include "tools/compiler/compile_options.hpp"
#include "tools/compiler/file_aliases.hpp"
#include "tools/compiler/priorities.hpp"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kBytesToKeep = uintmax_t{512} << 20;

fs::path headers_folder() { return cache_folder() / "headers"; }

CacheEntry entry_of(const SplitText& split, const HeaderRequest& request) {
  return {headers_folder(), request.compile.front(),
          without_preprocessor_flags(request.compile) + Command{digest_of(split.headers)}, "headers.pch"};
}

// Makes them unless they are there. A message about the text would come each time, so it is remembered by an empty
// file. Other failures may pass.
std::optional<fs::path> obtain(const CacheEntry& entry, const Command& command,
                               const std::function<std::string()>& text) {
  std::optional<fs::path> file = entry.find();
  if (!file) {
    shrink_entries(headers_folder(), kBytesToKeep);
    std::ostringstream unseen;
    Workshop workshop(unseen);
    const fs::path source = workshop.file(".ii");
    write_text(source, text());
    file = entry.make(source, workshop, [&](const fs::path& product) {
      const Attempt attempt = workshop.attempt(command + Command{source, "-o", product});
      if (attempt.is_clean()) return;
      write_text(product, "");
      if (!attempt.has_succeeded && !attempt.mentions(kIncluderOfHeaders))
        throw fs::filesystem_error("", product, std::make_error_code(std::errc::io_error));
    });
  }
  return fs::is_empty(*file) ? std::nullopt : file;
}

std::optional<PrecompiledHeaders> for_gcc(const CacheEntry& entry, const SplitText& given,
                                          const HeaderRequest& request) {
  std::optional<SplitText> split = with_priorities_in_rest(given);
  if (!split) return std::nullopt;
  const auto file = obtain(entry, request.compile + Command{"-xc++-header", "-fpreprocessed"},
                           [&] { return request.rewrite(split->headers); });
  if (!file) return std::nullopt;
  std::ostringstream pragma;
  pragma << "#pragma GCC pch_preprocess " << std::quoted(file->native()) << '\n';
  return PrecompiledHeaders{.rest = split->rest.insert(split->gap, pragma.str())};
}

std::optional<PrecompiledHeaders> for_clang(const CacheEntry& entry, const SplitText& split,
                                            const HeaderRequest& request) {
  const FileAliases aliases(split.headers);
  // Only one map applies to a name.
  const auto maps_file_names = [](const std::string& flag) { return flag.find("-prefix-map=") != std::string::npos; };
  if (!aliases.empty() && std::ranges::any_of(request.compile, maps_file_names)) return std::nullopt;
  // Without the embedding, clang would need the text's file again.
  Command flags = {"-c", "-Xclang", "-emit-pch", "-Xclang", "-fmodules-embed-all-files"};
  // The templates in a user's header wait, as they may rely on what the source declares further down.
  if (&split == &request.libraries) flags = flags + Command{"-Xclang", "-fpch-instantiate-templates"};
  const auto file = obtain(entry, request.compile + aliases.flags() + flags,
                           [&] { return request.rewrite(aliases.applied_to(split.headers)); });
  if (!file) return std::nullopt;
  return PrecompiledHeaders{aliases.flags() + Command{"-Xclang", "-include-pch", "-Xclang", *file}, split.rest};
}

// Precompiling takes clang little longer than compiling, so it starts with all headers. g++ takes twice as long, and
// waits until they come again. So does clang once the user's own headers have changed, as they may be what is edited.
std::optional<PrecompiledHeaders> choose(const HeaderRequest& request) {
  const auto for_compiler = request.is_for_clang ? for_clang : for_gcc;
  const bool is_first_sight = entry_of(request.libraries, request).is_new();
  if (request.all_headers) {
    const CacheEntry entry = entry_of(*request.all_headers, request);
    if (!entry.is_new() || (is_first_sight && request.is_for_clang)) {
      if (auto headers = for_compiler(entry, *request.all_headers, request)) return headers;
    }
  }
  if (is_first_sight && !request.is_for_clang) return std::nullopt;
  return for_compiler(entry_of(request.libraries, request), request.libraries, request);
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
