#include "tools/compiler/macro_use.hpp"

#include "tools/compiler/tokens.hpp"

namespace ascsim::compiler {

// Whatever starts like a core's macro counts, as a name may be pasted together.
void MacroUse::note(std::string_view text) {
  constexpr size_t kFamilyLength = std::string_view("__DAV_C220__").size();
  for (size_t at = text.find("DAV_"); at != std::string_view::npos; at = text.find("DAV_", at + 1))
    tells_cores_apart |= at < 2 || !is_among(text.substr(at - 2, kFamilyLength), {"__DAV_C220__", "__DAV_C310__"});
  for (const std::string_view macro : {"NPU_HOST__", "NPU_DEVICE__"})
    tells_host_from_device |= text.find(macro) != std::string_view::npos;
}

MacroUse macro_use_in(const FileSet& files, const Command& flags) {
  MacroUse use;
  for (const std::string& flag : flags) use.note(flag);
  for (const auto& file : files) {
    const bool is_standard_library = file.native().find("/include/c++/") != std::string::npos;
    if (!is_standard_library) use.note(read_text(file));
  }
  return use;
}

}  // namespace ascsim::compiler
