#include "sim/options/dump_choice.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "isa/errors.hpp"

namespace ascsim::sim {
namespace {

SourceLine parse_line(const std::string& text) {
  const size_t colon = text.rfind(':');
  const int line = number_in<int>(text.substr(colon + 1)).value_or(0);
  if (line < 1) throw RequestError(fmt::format("--dump takes FILE:LINE, such as add.cpp:31, not '{}'", text));
  return {colon == std::string::npos ? "" : std::filesystem::path(text.substr(0, colon)).lexically_normal(), line};
}

NumberList parse_list(std::string_view flag, const std::string& text) {
  if (const std::optional<NumberList> list = NumberList::parse(text.empty() ? "all" : text)) return *list;
  throw RequestError(fmt::format("{} is '{}', but must be `all`, or numbers as in 1,3-4", flag, text));
}

}  // namespace

DumpChoice choose_dumps(const RunOptions& options) {
  if (options.dump.empty() &&
      !(options.dump_blocks.empty() && options.dump_passes.empty() && options.dump_launches.empty()))
    throw RequestError("--dump-blocks, --dump-passes and --dump-launches need a line to save; add --dump FILE:LINE");
  DumpChoice choice{.blocks = parse_list("--dump-blocks", options.dump_blocks),
                    .passes = parse_list("--dump-passes", options.dump_passes),
                    .launches = parse_list("--dump-launches", options.dump_launches)};
  for (const std::string& text : options.dump) choice.lines.push_back(parse_line(text));
  return choice;
}

}  // namespace ascsim::sim
