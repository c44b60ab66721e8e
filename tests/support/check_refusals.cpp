// Checks that the headers refuse what they should: check_refusals FILE...
//
// Each file is compiled once for each generation, as a vector core sees it. A line that ends in
// `// refused on 950: TEXT` (or on a2a3, or on both) must draw an error that holds TEXT and leads to that line. Any
// other error fails the check. A line may have a mark for each generation. A compiler reports a static_assert once for
// each instantiation, so no two marked lines may share one.
#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "isa/errors.hpp"
#include "tools/compiler/driver.hpp"
#include "tools/compiler/host_compiler.hpp"

namespace {

using namespace ascsim::compiler;

struct Generation {
  std::string name;
  std::string flag;
};

struct Error {
  std::string text;     // with its notes
  std::set<int> lines;  // of the checked file
};

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

// By line.
std::map<int, std::string> expected_errors(const std::string& file, const Generation& generation) {
  constexpr std::string_view kMark = "// refused on ";
  std::map<int, std::string> expected;
  int number = 0;
  for (const std::string& line : lines_of(read_text(file))) {
    ++number;
    for (size_t at = line.find(kMark), next = 0; at != std::string::npos; at = next) {
      next = line.find(kMark, at + 1);
      const std::string mark = line.substr(0, next).substr(at + kMark.size()), chip = mark.substr(0, mark.find(": "));
      const size_t text = chip.size() + 2, end = mark.find_last_not_of(' ') + 1;
      if ((chip != "a2a3" && chip != "950" && chip != "both") || end <= text)
        throw ascsim::RequestError(fmt::format("{}:{}: write `{}a2a3|950|both: TEXT`", file, number, kMark));
      if (chip == "both" || chip == generation.name) expected[number] = mark.substr(text, end - text);
    }
  }
  return expected;
}

std::string diagnostics_of(const std::string& file, const Generation& generation) {
  // Quoted source lines are left out, as they would hold the marks' own words.
  const Command flags = holds(host_compiler().filename().string(), "clang")
                            ? Command{"-ferror-limit=0", "-fno-caret-diagnostics"}
                            : Command{"-fno-diagnostics-show-caret"};
  std::ostringstream messages;
  try {
    run_driver(flags + Command{"-fsyntax-only", "-w", generation.flag, "-xcce", file}, messages, messages);
  } catch (const ascsim::RequestError&) {
    if (!holds(messages.str(), " error: ")) throw;
  }
  return messages.str();
}

// g++ names the calls that led to an error before it, and clang in notes after it.
std::vector<Error> errors_in(const std::string& diagnostics, const std::string& file) {
  std::vector<Error> errors;
  std::set<int> named_before;
  for (const std::string& message : lines_of(diagnostics)) {
    std::set<int>* lines = &named_before;
    if (holds(message, " error: ")) errors.push_back({.lines = std::exchange(named_before, {})});
    if (!errors.empty() && (holds(message, " error: ") || holds(message, " note: "))) {
      errors.back().text += message + "\n";
      lines = &errors.back().lines;
    }
    if (!message.starts_with(file + ":")) continue;
    if (const auto line = static_cast<int>(std::strtol(&message[file.size() + 1], nullptr, 10))) lines->insert(line);
  }
  // Neither names them again for a second error in one instantiation.
  for (size_t i = 1; i < errors.size(); ++i) {
    if (errors[i].lines.empty()) errors[i].lines = errors[i - 1].lines;
  }
  return errors;
}

bool check(const std::string& file, const Generation& generation) {
  const std::map<int, std::string> expected = expected_errors(file, generation);
  const std::vector<Error> errors = errors_in(diagnostics_of(file, generation), file);
  std::string complaints;
  for (const auto& mark : expected) {
    std::string drawn;
    for (const Error& error : errors) drawn += error.lines.contains(mark.first) ? error.text : "";
    if (holds(drawn, mark.second)) continue;
    complaints +=
        fmt::format("{}:{}: on {}, no error says \"{}\"\n{}", file, mark.first, generation.name, mark.second, drawn);
  }
  for (const Error& error : errors) {
    if (std::ranges::none_of(error.lines, [&](int line) { return expected.contains(line); }))
      complaints += fmt::format("{}: on {}, an error leads to no marked line\n{}", file, generation.name, error.text);
  }
  std::cout << (complaints.empty() ? fmt::format("{}: {} refused on {}\n", file, expected.size(), generation.name)
                                   : complaints);
  return complaints.empty();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw ascsim::RequestError("usage: check_refusals FILE...");
  bool passes = true;
  for (const std::string& file : Command(argv + 1, argv + argc)) {
    passes &= check(file, {"a2a3", "--cce-aicore-arch=dav-c220-vec"});
    passes &= check(file, {"950", "--cce-aicore-arch=dav-c310-vec"});
  }
  return passes ? 0 : 1;
} catch (const ascsim::RequestError& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
