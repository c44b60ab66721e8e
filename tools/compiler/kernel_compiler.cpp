#include "tools/compiler/kernel_compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <list>

#include "isa/errors.hpp"
#include "sim/files/digest.hpp"
#include "tools/compiler/dependencies.hpp"
#include "tools/compiler/host_compiler.hpp"
#include "tools/compiler/installation.hpp"
#include "tools/compiler/instrumentation.hpp"
#include "tools/compiler/kernel_survey.hpp"
#include "tools/compiler/launch_rewriter.hpp"
#include "tools/compiler/stage_pragmas.hpp"
#include "tools/compiler/tokens.hpp"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;
using isa::Architecture;
using isa::CoreKind;
using Callee = std::span<const std::string_view>;

// Keeps only what the launches reach, and gathers the writable data, so that each core can be given a copy.
constexpr std::string_view kDeviceScript = R"(SECTIONS {
  .init_array.00101 0 : { KEEP(*(.init_array.00101 .init_array.101)) }
  .data.rel.ro 0 : { *(.data.rel.ro .data.rel.ro.*) }
  .data.rel.local.DW.ref 0 : { *(.data.rel.local.DW.ref.* .data.DW.ref.*) }
  .data.ascsim_statics 0 : {
    ascsim_statics_begin = .;
    *(.data .data.*)
    *(.bss .bss.* COMMON)
    ascsim_statics_end = .;
  }
  /DISCARD/ : { *(.init_array .init_array.* .fini_array) }
}
)";

struct Pass {
  Architecture architecture;
  CoreKind core_kind;
  std::string text;
  std::string rewritten;
  FileSet read;
  std::optional<KernelSurvey> survey;
  bool is_needed = false;
};

enum class Side : bool { Device, Host };

Command macros_of(const Pass& pass, Side side) {
  const bool is_a5 = pass.architecture == Architecture::A5, is_cube = pass.core_kind == CoreKind::Cube;
  const std::string_view family = is_a5 ? "C310" : "C220", core = is_cube ? "CUBE" : "VEC";
  return {"-D__CCE__",
          "-D__CCE_IS_AICORE__",
          side == Side::Device ? "-D__NPU_DEVICE__" : "-D__NPU_HOST__",
          is_a5 ? "-D__NPU_ARCH__=3510" : "-D__NPU_ARCH__=2201",
          is_a5 ? "-D__CCE_AICORE__=310" : "-D__CCE_AICORE__=220",
          fmt::format("-D__DAV_{}__", family),
          fmt::format("-D__DAV_{}__", core),
          fmt::format("-D__DAV_{}_{}__", family, core),
          fmt::format("-DASCSIM_DEVICE_PASS={}", is_cube ? "Cube" : "Vector")};
}

bool tells_host_from_device(const fs::path& file) {
  if (file.string().starts_with("/usr/include/")) return false;
  const std::string text = read_text(file);
  return text.find("__NPU_HOST__") != std::string::npos || text.find("__NPU_DEVICE__") != std::string::npos;
}

std::vector<std::string> launches_in(std::string_view text) {
  std::vector<std::string> places;
  rewrite_launches(text, 0, [&](std::string_view, Callee callee) {
    places.push_back(position_of(text, static_cast<size_t>(callee.front().data() - text.data())));
    return false;
  });
  return places;
}

bool is_from_clang(const std::string& text) { return text.find("# 1 \"<command line>\"") != std::string::npos; }

template <typename Step>
void for_each_in_parallel(std::list<Pass>& passes, Step step) {
  std::vector<std::future<void>> running;
  for (Pass& pass : passes) running.push_back(std::async(std::launch::async, step, std::ref(pass)));
  for (auto& pass : running) pass.get();
}

// clang drops these for preprocessed text, and a call would then spell its file unlike the debug information.
Command prefix_maps_for_clang(const Command& user_flags) {
  Command flags;
  for (const std::string& flag : user_flags) {
    if (flag.starts_with("-ffile-prefix-map=") || flag.starts_with("-fmacro-prefix-map="))
      flags.insert(flags.end(), {"-Xclang", "-fmacro-prefix-map" + flag.substr(flag.find('='))});
  }
  return flags;
}

// clang writes what is not ASCII in a line marker as octal escapes, and version 23 refuses to read those back.
std::string with_plain_file_names(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  bool is_in_marker = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at, 4);
    if (at == 0 || text[at - 1] == '\n')
      is_in_marker = rest.size() == 4 && rest.starts_with("# ") && rest[2] >= '0' && rest[2] <= '9';
    if (is_in_marker && rest.size() == 4 && (rest.starts_with("\\2") || rest.starts_with("\\3"))) {
      plain += static_cast<char>((rest[1] - '0') * 64 + (rest[2] - '0') * 8 + (rest[3] - '0'));
      at += 3;
    } else {
      plain += text[at];
      if (is_in_marker && rest.starts_with("\\\\")) plain += text[++at];
    }
  }
  return plain;
}

class SourceBuild {
 public:
  SourceBuild(const SourceFile& source, const CompileOptions& options, Workshop& workshop)
      : source_(source), options_(options), workshop_(workshop), compiler_{host_compiler(options.flags)} {
    // Our headers come first, so that a build which also names the vendor's still gets them.
    for (const fs::path& folder : installation().headers) compiler_.push_back("-I" + folder.string());
    compiler_ = compiler_ + options.flags + Command{"-fPIC"};
  }

  FileSet build(const fs::path& object) {
    const bool is_named_device = source_.language == Language::Device;
    if (source_.language == Language::Host) return build_for_host(object);
    plan_passes();
    for_each_in_parallel(passes_, [this](Pass& pass) { preprocess(pass); });
    const auto holds_device_code = [](const Pass& pass) {
      return pass.text.find("<<<") != std::string::npos ||
             pass.read.contains(installation().headers[0] / "pto/common/pto_tile.hpp");
    };
    if (!is_named_device && std::ranges::none_of(passes_, holds_device_code)) return build_for_host(object);

    FileSet read;
    std::string digests;
    for (Pass& pass : passes_) {
      read.merge(pass.read);
      digests += digest_of(pass.text);
    }
    const uint64_t unit = std::stoull(digest_of(digests).substr(0, 16), nullptr, 16);
    for (Pass& pass : passes_) {
      const std::string launching = rewrite_launches(pass.text, unit, [&](std::string_view kernel, Callee callee) {
        const bool runs = runs_in(pass, kernel, callee);
        pass.is_needed = pass.is_needed || runs;
        return runs;
      });
      pass.rewritten = rewrite_stage_pragmas(launching);
    }
    const auto needed = std::ranges::find_if(passes_, &Pass::is_needed);
    if (options_.only_checks_syntax) {
      for_each_in_parallel(passes_, [&](const Pass& pass) {
        if (pass.is_needed || needed == passes_.end()) compile(pass.rewritten, {});
      });
      return read;
    }
    // The host code is that of one pass. It is compiled apart, so that it is not instrumented.
    const std::string host_text =
        rewrite_launches(text_for_host(needed == passes_.end() ? passes_.back() : *needed, read), unit,
                         [](std::string_view, Callee) { return false; });
    std::vector<std::future<fs::path>> parts;
    for (const Pass& pass : passes_) {
      if (pass.is_needed) parts.push_back(std::async(std::launch::async, [&] { return build_device_code(pass); }));
    }
    Command link = {"ld", "-r", "-o", object,
                    compile(rewrite_stage_pragmas(host_text), line_flags(is_from_clang(host_text), options_.flags))};
    for (auto& part : parts) link.push_back(part.get());
    workshop_.run(link);
    return read;
  }

 private:
  FileSet build_for_host(const fs::path& object) {
    const fs::path list = workshop_.file(".d");
    // Only a preprocessed text tells which compiler this is.
    const Command lines = passes_.empty() ? caller_flags(options_.flags)
                                          : line_flags(is_from_clang(passes_.front().text), options_.flags);
    workshop_.run(compiler_ + options_.host_standard + lines +
                  Command{"-MD", "-MF", list, "-MT", "object", options_.only_checks_syntax ? "-fsyntax-only" : "-c",
                          "-xc++", source_.path, "-o", object});
    return parse_dependencies(read_text(list));
  }

  void plan_passes() {
    const std::vector both = {CoreKind::Cube, CoreKind::Vector};
    for (const Architecture architecture :
         options_.architectures.empty() ? std::vector{Architecture::A2A3} : options_.architectures) {
      for (const CoreKind kind : options_.core_kinds.empty() ? both : options_.core_kinds) {
        Pass& pass = passes_.emplace_back();
        pass.architecture = architecture;
        pass.core_kind = kind;
      }
    }
  }

  std::string preprocessed(const Command& macros, FileSet& read) {
    const fs::path text = workshop_.file(".ii"), list = workshop_.file(".d");
    workshop_.run(compiler_ + macros +
                  Command{"-std=gnu++20", "-include", installation().headers[0] / "ascsim/prelude.hpp", "-MD", "-MF",
                          list, "-MT", "object", "-E", "-xc++", source_.path, "-o", text});
    read.merge(parse_dependencies(read_text(list)));
    return read_text(text);
  }

  // Launches are rewritten after preprocessing, which finds those in macros and headers too.
  void preprocess(Pass& pass) {
    pass.text = preprocessed(macros_of(pass, Side::Device), pass.read);
    pass.survey.emplace(pass.text, installation().headers);
  }

  // Few sources tell the host from the device, so only those are preprocessed once more.
  std::string text_for_host(const Pass& pass, FileSet& read) {
    if (std::ranges::none_of(read, tells_host_from_device)) return pass.text;
    std::string text = preprocessed(macros_of(pass, Side::Host), read);
    const std::vector on_host = launches_in(text), on_device = launches_in(pass.text);
    if (on_host == on_device) return text;
    const auto [host_only, device_only] = std::ranges::mismatch(on_host, on_device);
    throw RequestError(
        fmt::format("{}: ascsim does not support a launch that depends on __NPU_HOST__ or __NPU_DEVICE__; move it out "
                    "of the #if",
                    on_host.size() >= on_device.size() ? *host_only : *device_only));
  }

  std::optional<KernelTraits> traits_in(Architecture architecture, CoreKind kind, std::string_view kernel,
                                        Callee callee) const {
    for (const Pass& pass : passes_) {
      if (pass.architecture == architecture && pass.core_kind == kind) return pass.survey->traits_of(kernel, callee);
    }
    return std::nullopt;
  }

  // The flags say which cores run a kernel, though in a mixed build an attribute may narrow that. Else the source says.
  bool runs_in(const Pass& pass, std::string_view kernel, Callee callee) const {
    if (options_.core_kinds.size() == 1) return true;
    const auto on_cube = traits_in(pass.architecture, CoreKind::Cube, kernel, callee);
    const auto on_vector = traits_in(pass.architecture, CoreKind::Vector, kernel, callee);
    const bool is_defined = on_cube || on_vector;
    if (!is_defined && pass.survey->declares(kernel)) {
      throw RequestError(
          fmt::format("{}: the kernel '{}' is launched but not defined here; ascsim needs a kernel and its launch "
                      "in one file, or in headers that the file includes",
                      source_.path.string(), kernel));
    }
    if (!options_.core_kinds.empty() && !(on_cube && on_cube->pinned)) return true;
    if (!is_defined || (on_cube && on_vector && is_unclear(*on_cube, *on_vector))) {
      throw RequestError(fmt::format(
          "{}: the source does not tell which cores '{}' runs on; say it with --cce-aicore-arch=dav-c220-vec, "
          "-cube or neither (dav-c310 for the 950), or with __attribute__((aiv)) or ((aic))",
          source_.path.string(), kernel));
    }
    return needs_core(pass.core_kind, on_cube, on_vector);
  }

  fs::path compile(const std::string& text, const Command& flags) {
    const Command own_flags =
        is_from_clang(text) ? Command{"-Qunused-arguments", "-Wno-parentheses-equality", "-Wno-unknown-attributes"} +
                                  prefix_maps_for_clang(options_.flags)
                            : Command{"-fno-gnu-unique", "-Wno-attributes"};
    const fs::path source = workshop_.file(".ii");
    fs::path object = workshop_.file(".o");
    write_text(source, with_plain_file_names(text));
    workshop_.run(compiler_ + own_flags + flags +
                  Command{"-std=gnu++20", "-fno-strict-aliasing", "-fno-lto", "-ffunction-sections", "-fdata-sections",
                          "-Wno-unknown-pragmas", options_.only_checks_syntax ? "-fsyntax-only" : "-c", source, "-o",
                          object});
    return object;
  }

  // The passes give different bodies to functions of one name, so every symbol is made local.
  fs::path build_device_code(const Pass& pass) {
    const fs::path compiled = compile(pass.rewritten, instrumentation_flags(is_from_clang(pass.text), options_.flags));
    const fs::path script = workshop_.file(".ld");
    fs::path object = workshop_.file(".o");
    write_text(script, kDeviceScript);
    workshop_.run({"ld", "-r", "-T", script, compiled, "-o", object, "--force-group-allocation", "--gc-sections", "-u",
                   "ascsim_statics_begin"});
    workshop_.run(Command{"objcopy", "--wildcard", "--localize-symbol=*", object} + hook_renamings());
    return object;
  }

  const SourceFile& source_;
  const CompileOptions& options_;
  Workshop& workshop_;
  Command compiler_;
  std::list<Pass> passes_;
};

}  // namespace

FileSet compile_source(const SourceFile& source, const CompileOptions& options, const fs::path& object,
                       Workshop& workshop) {
  return SourceBuild(source, options, workshop).build(object);
}

}  // namespace ascsim::compiler
