#include "tools/compiler/compile_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "isa/errors.hpp"
#include "tools/compiler/tokens.hpp"

namespace ascsim::compiler {
namespace {

using isa::Architecture;
using isa::CoreKind;

constexpr std::pair<std::string_view, std::string_view> kFlagsWithMacros[] = {
    {"--cce-pto-auto-enable", "__PTO_AUTO__"},
    {"--cce-auto-sync=off", "ASCSIM_NO_COMPILER_SYNCS"},
    {"--cce-disable-vf-stack-reserved-ubuf", "__ASC_DISABLE_VF_STACK_RESERVED__"},
    {"--cce-disable-asc-reserved-ubuf", "__ASC_DISABLE_RESERVED_UBUF__"}};

bool starts_with_any(std::string_view word, Words prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
}

// libascsim stands in for all of these. The toolkit has a link for each.
bool is_vendor_library(std::string_view name) {
  return std::string_view(" " ASCSIM_VENDOR_LIBRARIES " ").find(fmt::format(" {} ", name)) != std::string_view::npos;
}

class Parser {
 public:
  Parser(const Command& words, bool is_c) : next_(words.begin()), end_(words.end()), is_c_(is_c) {
    while (next_ != end_) {
      const std::string& word = *next_++;
      if (!word.starts_with('-')) {
        take_file(word);
      } else if (!take_vendor_flag(word) && !take_driver_flag(word)) {
        take_compiler_flag(word);
      }
    }
  }

  CompileOptions options;

 private:
  // Of "-oFILE", "-o FILE", "--arch=NAME" or "--arch NAME".
  std::optional<std::string> value_of(const std::string& word, std::string_view flag) {
    if (!word.starts_with(flag)) return std::nullopt;
    if (word.size() > flag.size()) return word.substr(flag.size() + (flag.starts_with("--") ? 1 : 0));
    if (next_ == end_) throw RequestError(fmt::format("{} needs a value after it", flag));
    return *next_++;
  }

  void take_file(const std::string& path) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored))
      throw RequestError(fmt::format("there is no file '{}'", path));
    if (path.ends_with(".pto")) throw RequestError(fmt::format(".pto text is not compiled; use `ascsim run {}`", path));
    if (is_source_name(path)) {
      options.sources.push_back(
          {path, language_ == Language::ByContent && is_c_ && path.ends_with(".c") ? Language::C : language_});
    } else {
      options.link_words.push_back(path);
    }
  }

  void take_architecture(std::string_view name) {
    const std::string_view family = name.substr(0, 8), core = name.substr(family.size());
    const bool names_cores = is_among(family, {"dav-c220", "dav-c310"}) && is_among(core, {"", "-cube", "-vec"});
    if (!names_cores && !is_among(name, {"dav-2201", "dav-3510", "dav-3101"})) {
      throw RequestError(
          fmt::format("the architecture '{}' is not supported; use dav-2201 or dav-3510, or dav-c220 or "
                      "dav-c310 alone or with -cube or -vec",
                      name));
    }
    const Architecture architecture =
        is_among(family, {"dav-c220", "dav-2201"}) ? Architecture::A2A3 : Architecture::A5;
    if (std::ranges::count(options.architectures, architecture) == 0) options.architectures.push_back(architecture);
    if (!names_cores) return;
    options.core_kinds.clear();
    if (core != "-vec") options.core_kinds.push_back(CoreKind::Cube);
    if (core != "-cube") options.core_kinds.push_back(CoreKind::Vector);
  }

  bool take_vendor_flag(const std::string& word) {
    for (const auto& [flag, macro] : kFlagsWithMacros) {
      if (word == flag) options.flags.push_back(fmt::format("-D{}", macro));
    }
    for (const std::string_view flag : {"--cce-aicore-arch", "--npu-arch"}) {
      if (const auto name = value_of(word, flag)) return take_architecture(*name), true;
    }
    if (word == "--asc-aicore-lang") language_ = Language::Device;
    // The rest tunes the vendor's code generator and linker, which have no part here.
    return word != "--cce-aicore-only" &&
           (value_of(word, "-mllvm") || is_among(word, {"-dc", "--sanitizer", "-sanitizer"}) ||
            starts_with_any(word, {"--asc-", "--npu-soc", "--cce-", "-cce-", "-Xhost-", "-Xaicore-"}));
  }

  bool take_driver_flag(const std::string& word) {
    if (is_among(word, {"-E", "-S", "-M", "-MM", "-static", "--cce-aicore-only", "-"})) {
      throw RequestError(
          fmt::format("{} is not supported; ascsim makes objects (-c), shared libraries (-shared) and programs", word));
    }
    if (word == "-c") {
      options.product = Product::Object;
    } else if (word == "-fsyntax-only") {
      options.only_checks_syntax = true;
    } else if (is_among(word, {"-shared", "--shared"})) {
      if (options.product != Product::Object) options.product = Product::SharedLibrary;
    } else if (is_among(word, {"-MD", "-MMD", "-MP"})) {
      options.lists_dependencies = true;
    } else if (const auto file = value_of(word, "-MF")) {
      options.dependency_file = *file;
    } else if (const auto target = value_of(word, "-MT")) {
      options.dependency_target = *target;
    } else if (const auto output = value_of(word, "-o")) {
      options.output = *output;
    } else if (const auto language = value_of(word, "-x")) {
      language_ = is_among(*language, {"cce", "asc"}) ? Language::Device
                  : *language == "none"               ? Language::ByContent
                                                      : Language::Host;
    } else {
      return false;
    }
    return true;
  }

  void take_compiler_flag(const std::string& word) {
    if (starts_with_any(word, {"-std=", "--std="})) {
      options.host_standard = {word};
    } else if (const auto library = value_of(word, "-l")) {
      if (!is_vendor_library(*library)) options.link_words.push_back("-l" + *library);
    } else if (const auto folder = value_of(word, "-L")) {
      options.link_words.push_back("-L" + *folder);
    } else if (word == "-Xlinker") {
      options.link_words.insert(options.link_words.end(), {word, value_of(word, word).value_or("")});
    } else if (word.starts_with("-Wl,") || is_among(word, {"-s", "-rdynamic", "-pie"})) {
      options.link_words.push_back(word);
    } else if (is_among(word, {"-I", "-D", "-U", "-include", "-isystem", "-iquote", "-idirafter"})) {
      options.flags.insert(options.flags.end(), {word, value_of(word, word).value_or("")});
    } else {
      options.flags.push_back(word);
    }
  }

  Command::const_iterator next_;
  Command::const_iterator end_;
  bool is_c_;  // whether a .c file is C
  Language language_ = Language::ByContent;
};

}  // namespace

bool is_source_name(std::string_view word) {
  return is_among(boost::to_lower_copy(std::filesystem::path(word).extension().string()),
                  {".cpp", ".cc", ".cxx", ".c++", ".cce", ".asc", ".c"});
}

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

CompileOptions parse_compile_options(const Command& words, Persona persona) {
  return Parser(words, persona == Persona::Bisheng).options;
}

}  // namespace ascsim::compiler
