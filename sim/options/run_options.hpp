// The options of every run. A row of the table gives an option its field, its flag, its variable and its help.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "models/chips/chip_spec.hpp"

namespace ascsim::models {
enum class L2Start : uint8_t;
}

namespace ascsim::sim {

using Words = std::vector<std::string>;
using Variables = std::map<std::string, std::string>;
using Count = std::optional<uint64_t>;

// The field `timing_only` is the flag --timing-only and the variable ASCSIM_TIMING_ONLY. After the help may come the
// further members of Option.
#define ASCSIM_RUN_OPTIONS(ROW)                                                                                        \
  ROW(std::string, chip, "A chip of `ascsim chips` (910b1 by default), a SoC name, or a JSON file",                    \
      .value_name = "CHIP")                                                                                            \
  ROW(Words, set, "Change one figure of the chip", .value_name = "KEY=VALUE")                                          \
  ROW(std::string, l2, "What L2 holds at the start: warm (the default) or cold", .value_name = "STATE")                \
  ROW(std::string, out, "Folder for the results; by default ascsim-out/<case>", .value_name = "DIR")                   \
  ROW(bool, timing_only, "Skip the values; the cycles are the same")                                                   \
  ROW(bool, no_trace, "Write no trace and no report", .only_adds_output = true)                                        \
  ROW(std::string, trace_cores, "The AI cores to trace: all, or such as 0,2-3", .value_name = "LIST",                  \
      .only_adds_output = true)                                                                                        \
  ROW(std::string, trace_window, "The microseconds to trace", .value_name = "FROM:TO", .only_adds_output = true)       \
  ROW(bool, trace_gzip, "Write trace.json.gz in place of trace.json", .only_adds_output = true)                        \
  ROW(bool, timeline, "Draw the first traced core's pipes in the terminal", .only_adds_output = true)                  \
  ROW(bool, svg, "Draw them as DIR/pipeline.svg, coloured by stage", .only_adds_output = true)                         \
  ROW(bool, auto_sync, "Replace the kernel's flags by those that the data needs, and time both")                       \
  ROW(Count, threads, "Host threads for the values; by default one a processor, up to 16", .value_name = "N",          \
      .least = 1, .most = 256)                                                                                         \
  ROW(bool, what_if, "Rerun with each resource doubled, and rank the gains", .scope = Option::Scope::Command,          \
      .only_adds_output = true)                                                                                        \
  ROW(bool, no_checks, "Look only for hangs and bad operands")                                                         \
  ROW(Words, silence, "Drop findings: KIND, KIND:LINE or KIND:FILE:LINE", .value_name = "WHICH")                       \
  ROW(bool, advice, "Print all advice in full, and not one line for each kind", .only_adds_output = true)              \
  ROW(bool, trap_nan, "Name the instruction that first made a NaN or infinity which reaches an output")                \
  ROW(Words, dump, "Save what a line writes, as DIR/dumps/*.npy", .value_name = "FILE:LINE", .only_adds_output = true) \
  ROW(std::string, dump_blocks, "The blocks to save: all (the default), or such as 0,2-3", .value_name = "LIST",       \
      .only_adds_output = true)                                                                                        \
  ROW(std::string, dump_passes, "Which times that a block runs the line, counted from 0", .value_name = "LIST",        \
      .only_adds_output = true)                                                                                        \
  ROW(std::string, dump_launches, "The launches to save, counted from 1", .value_name = "LIST",                        \
      .only_adds_output = true)                                                                                        \
  ROW(bool, step, "Let each call finish before the next, for a debugger")                                              \
  ROW(bool, warnings_as_errors, "Let a warning fail the run")                                                          \
  ROW(Count, jitter, "Delay the pipes at random, to show a race as wrong values", .value_name = "SEED")                \
  ROW(Count, runaway_limit, "Calls without progress before a loop is stopped", .value_name = "N", .least = 1000,       \
      .most = 1'000'000'000'000'000)                                                                                   \
  ROW(bool, json, "Print the summary as JSON, and nothing else", .scope = Option::Scope::Command)                      \
  ROW(Words, in, "Read an input from a .npy or raw .bin file", .value_name = "NAME=FILE",                              \
      .scope = Option::Scope::Tensors)                                                                                 \
  ROW(bool, save, "Write the inputs and outputs as DIR/NAME.npy", .scope = Option::Scope::Tensors,                     \
      .only_adds_output = true)

// An empty field stands for the default. The functions throw RequestError.
struct RunOptions {
#define ASCSIM_FIELD(Type, field, ...) Type field = {};
  ASCSIM_RUN_OPTIONS(ASCSIM_FIELD)
#undef ASCSIM_FIELD

  static RunOptions from_environment(const Variables& variables);
  // NAME=VALUE for every variable, so that a program inherits none.
  Words to_environment() const;

  // With the figures of --set.
  models::ChipSpec load_chip() const;
  models::L2Start l2_start() const;
  // Whether any file shows single events.
  bool draws() const { return !no_trace || svg || timeline; }
  // The same run, with only its summary to show.
  RunOptions without_output() const;
  // The same run, with the output that `other` asks for.
  RunOptions with_output_of(const RunOptions& other) const;
};

struct Option {
  enum class Scope : uint8_t {
    Process,  // a user's program also takes it from its variable
    Command,  // `ascsim` itself carries it out
    Tensors,  // it is for kernels whose data ascsim keeps
  };

  std::string_view name;
  std::variant<bool RunOptions::*, Count RunOptions::*, std::string RunOptions::*, Words RunOptions::*> field;
  std::string_view help;
  std::string_view value_name;
  Scope scope = Scope::Process;
  bool only_adds_output = false;  // no time, value or finding depends on it
  uint64_t least = 0;
  uint64_t most = UINT64_MAX;

  std::string flag() const;
  std::string variable() const;
  bool is_switch() const { return std::holds_alternative<bool RunOptions::*>(field); }
  bool is_list() const { return std::holds_alternative<Words RunOptions::*>(field); }
  // A list grows by the text. Throws RequestError, which calls the option `spelling`.
  void assign(RunOptions& options, std::string_view text, std::string_view spelling) const;
};

std::span<const Option> option_table();

}  // namespace ascsim::sim
