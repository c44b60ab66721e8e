#include "tools/witness/variables.hpp"

#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <span>

#include "tools/witness/record.hpp"

namespace ascsim::witness {
namespace {

// A name that a program may well give a meaning of its own, such as WINDOW or JOB_ID, does not belong here.
// clang-format off
constexpr std::array kSessionPatterns = {
    // Shells
    "_", "SHLVL", "OLDPWD", "PS[1-4]", "PROMPT_COMMAND", "LS_COLORS",
    // Terminals
    "TERM", "TERMCAP", "TERM_*", "COLORTERM", "GPG_TTY", "WINDOWID", "STY", "TMUX", "TMUX_*",
    "VTE_*", "GNOME_TERMINAL_*", "KONSOLE_*", "KITTY_*", "ALACRITTY_*", "WEZTERM_*", "ITERM_*", "VSCODE_*", "WT_*",
    // Logins
    "SSH_*", "DISPLAY", "XAUTHORITY", "XDG_SESSION_*", "XDG_RUNTIME_DIR", "DBUS_SESSION_*", "SESSION_MANAGER", "MOTD_SHOWN",
    "KRB5CCNAME", "WSL_INTEROP", "INVOCATION_ID", "JOURNAL_STREAM", "SYSTEMD_EXEC_PID", "HOSTNAME",
    // Batch jobs
    "PARALLEL_*", "SLURM_*", "SLURMD_*", "SRUN_*", "PBS_*", "LSB_*", "SGE_*"};
// clang-format on

constexpr std::array kScratchPatterns = {"TMPDIR", "ASCSIM_CACHE", "XDG_CACHE_HOME", kLogsVariable};

bool matches(const std::string& name, std::span<const char* const> patterns) {
  return std::ranges::any_of(patterns, [&](const char* pattern) { return fnmatch(pattern, name.c_str(), 0) == 0; });
}

std::map<std::string, std::string> all_variables() {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const size_t equals = text.find('=');
    variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

}  // namespace

std::vector<std::string> session_variables() {
  std::vector<std::string> names;
  for (const auto& [name, value] : all_variables()) {
    if (matches(name, kSessionPatterns)) names.push_back(name);
  }
  return names;
}

std::map<std::string, std::string> lasting_variables() {
  std::map<std::string, std::string> variables = all_variables();
  std::erase_if(variables, [](const auto& variable) {
    return matches(variable.first, kSessionPatterns) || matches(variable.first, kScratchPatterns);
  });
  return variables;
}

}  // namespace ascsim::witness
