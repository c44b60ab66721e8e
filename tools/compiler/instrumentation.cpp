#include "tools/compiler/instrumentation.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ascsim::compiler {

Command caller_flags(const Command& user_flags) {
  Command flags = {"-fno-optimize-sibling-calls"};
  const auto asks_for_debugging = [](const std::string& flag) { return flag.starts_with("-g") && flag != "-g0"; };
  if (std::ranges::none_of(user_flags, asks_for_debugging)) flags.emplace_back("-g1");
  return flags;
}

// Merging like code of two lines would give both the number of one.
Command line_flags(bool for_clang, const Command& user_flags) {
  return caller_flags(user_flags) + (for_clang ? Command{"-mllvm", "-enable-tail-merge=false"}
                                               : Command{"-fno-crossjumping", "-fno-tree-tail-merge", "-fno-ipa-icf"});
}

// The thread sanitizer's calls are used, as the address sanitizer's leave out an access that repeats an earlier one.
Command instrumentation_flags(bool for_clang, const Command& user_flags) {
  Command flags = line_flags(for_clang, user_flags) + Command{"-fno-sanitize=all", "-fno-threadsafe-statics",
                                                              "-fno-finite-loops", "-fno-omit-frame-pointer"};
  if (std::ranges::count(user_flags, kNoPlainPointers) != 0) return flags;
  if (for_clang) {
    return flags + Command{"-fsanitize=thread",
                           "-fno-sanitize-thread-func-entry-exit",
                           "-fno-sanitize-thread-atomics",
                           "-mllvm",
                           "-tsan-distinguish-volatile",
                           "-mllvm",
                           "-tsan-instrument-read-before-write"};
  }
  return flags + Command{"-fsanitize=thread", "--param=tsan-instrument-func-entry-exit=0",
                         "--param=tsan-distinguish-volatile=1"};
}

Command hook_renamings() {
  Command flags;
  const auto rename = [&](const std::string& from) {
    flags.push_back(
        fmt::format("--redefine-sym={}=ascsim_{}", from, from.starts_with("__tsan_") ? from.substr(7) : from));
  };
  for (const int bytes : {1, 2, 4, 8, 16}) {
    for (const std::string_view kind : {"", "unaligned_", "volatile_", "unaligned_volatile_"}) {
      for (const std::string_view access : {"read", "write"}) rename(fmt::format("__tsan_{}{}{}", kind, access, bytes));
    }
  }
  for (const char* name : {"init", "read_range", "write_range", "vptr_update", "vptr_read"})
    rename(std::string("__tsan_") + name);
  for (const char* name : {"memcpy", "memmove", "memset"}) {
    rename(name);
    flags.push_back(fmt::format("--redefine-sym=__tsan_{0}=ascsim_checked_{0}", name));
  }
  return flags;
}

}  // namespace ascsim::compiler
