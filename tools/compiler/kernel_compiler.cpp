#include "tools/compiler/kernel_compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <list>

#include "isa/errors.hpp"
#include "sim/files/digest.hpp"
#include "tools/compiler/count_rewriter.hpp"
#include "tools/compiler/dependencies.hpp"
#include "tools/compiler/host_compiler.hpp"
#include "tools/compiler/idle_main.hpp"
#include "tools/compiler/installation.hpp"
#include "tools/compiler/instrumentation.hpp"
#include "tools/compiler/kernel_survey.hpp"
#include "tools/compiler/keyword_rewriter.hpp"
#include "tools/compiler/launch_headers.hpp"
#include "tools/compiler/launch_rewriter.hpp"
#include "tools/compiler/macro_use.hpp"
#include "tools/compiler/stage_pragmas.hpp"
#include "tools/compiler/tokens.hpp"
#include "tools/compiler/unbuilt_names.hpp"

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

constexpr std::string_view kOpenCoreKind = "ascsim_kind_of_core";

// Of the preprocessor.
struct Output {
  std::string text;
  FileSet read;
  MacroUse macro_use;

  bool has_pto() const { return read.contains(installation().headers[0] / "pto/common/pto_tile.hpp"); }
  bool has_ascend_c() const { return read.contains(installation().headers[0] / "ascendc/types.hpp"); }
};

struct Pass {
  Architecture architecture;
  CoreKind core_kind;
  std::shared_ptr<const Output> output;
  Preprocessed text;
  std::optional<KernelSurvey> survey;
  bool is_needed = false;
};

enum class Side : bool { Device, Host };

Command macros_of(const Pass& pass, Side side) {
  const bool is_a5 = pass.architecture == Architecture::A5, is_cube = pass.core_kind == CoreKind::Cube;
  const std::string_view family = is_a5 ? "C310" : "C220", core = is_cube ? "CUBE" : "VEC";
  return {"-D__CCE__",
          "-D__CCE_IS_AICORE__",
          "-DASCSIM_DRIVER_READS_KEYWORDS",
          side == Side::Device ? "-D__NPU_DEVICE__" : "-D__NPU_HOST__",
          is_a5 ? "-D__NPU_ARCH__=3510" : "-D__NPU_ARCH__=2201",
          is_a5 ? "-D__CCE_AICORE__=310" : "-D__CCE_AICORE__=220",
          fmt::format("-D__DAV_{}__", family),
          fmt::format("-D__DAV_{}__", core),
          fmt::format("-D__DAV_{}_{}__", family, core),
          fmt::format("-DASCSIM_DEVICE_PASS={}", kOpenCoreKind)};
}

// ASCSIM_DEVICE_PASS is left open by the preprocessor, so that its output can serve both kinds of core.
Preprocessed for_core(CoreKind kind, const std::string& output) {
  Preprocessed text{.whole = output};
  for (size_t at = text.whole.find(kOpenCoreKind); at != std::string::npos; at = text.whole.find(kOpenCoreKind, at))
    text.whole.replace(at, kOpenCoreKind.size(), kind == CoreKind::Cube ? "Cube" : "Vector");
  text.libraries = split_off_libraries(text.whole, installation().headers);
  return text;
}

Preprocessed with_operation_counts(const Preprocessed& plain) {
  Preprocessed text{.whole = insert_operation_counts(plain.whole, installation().headers)};
  text.libraries = split_off_libraries(text.whole, installation().headers);
  return text;
}

std::vector<std::string> launches_in(std::string_view text) {
  std::vector<std::string> places;
  rewrite_launches(text, 0, [&](std::string_view, Callee callee) {
    places.push_back(position_of(text, static_cast<size_t>(callee.front().data() - text.data())));
    return Placement::Absent;
  });
  return places;
}

// Our headers come first, so that a build which also names the vendor's still gets them. Those with everyday
// names come last, so that they hide no header of the user's.
Command compiler_with(const Command& user_flags) {
  Command compiler = {host_compiler(user_flags)};
  for (const fs::path& folder : installation().headers) compiler.push_back("-I" + folder.string());
  return compiler + user_flags + Command{"-idirafter", installation().headers[2] / "last", "-fPIC"};
}

template <typename Step>
void for_each_in_parallel(std::list<Pass>& passes, Step step) {
  std::vector<std::future<void>> running;
  for (Pass& pass : passes) running.push_back(std::async(std::launch::async, step, std::ref(pass)));
  for (auto& pass : running) pass.get();
}

class SourceBuild {
 public:
  SourceBuild(const SourceFile& source, const CompileOptions& options, Workshop& workshop, Headers headers)
      : source_(source),
        options_(options),
        workshop_(workshop),
        compiler_(compiler_with(options.flags + provide_launch_headers(source.path, workshop))),
        text_compiler_(compiler_, options, workshop, headers) {}

  FileSet build(const fs::path& object) {
    try {
      return compile(object);
    } catch (const RequestError& error) {
      const bool is_ascend_c = !passes_.empty() && passes_.back().survey && passes_.back().output->has_ascend_c();
      const auto cause = is_ascend_c ? explain_unbuilt_name(*passes_.back().survey) : std::nullopt;
      throw cause ? RequestError(fmt::format("{}\nascsim: {}", error.what(), *cause)) : error;
    }
  }

 private:
  FileSet compile(const fs::path& object) {
    const bool is_named_device = source_.language == Language::Device;
    if (source_.language == Language::Host || source_.language == Language::C) return build_for_host(object);
    plan_passes();
    text_compiler_.get_ready();
    preprocess_passes();
    const auto holds_device_code = [](const Pass& pass) {
      return pass.text.whole.find("<<<") != std::string::npos || pass.output->has_pto() || pass.output->has_ascend_c();
    };
    if (!is_named_device && std::ranges::none_of(passes_, holds_device_code)) return build_for_host(object);

    FileSet read;
    std::string digests;
    for (const Pass& pass : passes_) {
      read.insert(pass.output->read.begin(), pass.output->read.end());
      digests += digest_of(pass.text.whole);
    }
    unit_ = std::stoull(digest_of(digests).substr(0, 16), nullptr, 16);
    for (Pass& pass : passes_) {
      rewrite_launches(pass.text.libraries.rest, unit_, [&](std::string_view kernel, Callee callee) {
        const Placement placement = placement_in(pass, kernel, callee);
        pass.is_needed = pass.is_needed || placement == Placement::Present || placement == Placement::OneToOne;
        return placement;
      });
    }
    const auto needed = std::ranges::find_if(passes_, &Pass::is_needed);
    if (options_.only_checks_syntax) {
      for_each_in_parallel(passes_, [&](const Pass& pass) {
        if (pass.is_needed || needed == passes_.end())
          text_compiler_.compile(pass.text, [&](std::string_view part) { return rewritten_for(pass, part); }, {});
      });
      return read;
    }
    // The host code is that of one pass. It is compiled apart, so that it is not instrumented.
    const Preprocessed host_text = text_for_host(needed == passes_.end() ? passes_.back() : *needed, read);
    std::vector<std::future<fs::path>> parts;
    for (const Pass& pass : passes_) {
      if (pass.is_needed) parts.push_back(std::async(std::launch::async, [&] { return build_device_code(pass); }));
    }
    Command link = {"ld", "-r", "-o", object, build_host_code(host_text)};
    for (auto& part : parts) link.push_back(part.get());
    workshop_.run(link);
    return read;
  }

  FileSet build_for_host(const fs::path& object) {
    const fs::path list = workshop_.file(".d");
    // Only a preprocessed text tells which compiler this is.
    const Command lines = passes_.empty() ? caller_flags(options_.flags)
                                          : line_flags(passes_.front().text.is_from_clang(), options_.flags);
    const bool is_c = source_.language == Language::C;
    workshop_.run(compiler_ + options_.host_standard + lines +
                  Command{"-MD", "-MF", list, "-MT", "object", options_.only_checks_syntax ? "-fsyntax-only" : "-c",
                          is_c ? "-xc" : "-xc++", source_.path, "-o", object});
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

  Output preprocess(const Pass& pass, Side side) {
    const fs::path text = workshop_.file(".ii"), list = workshop_.file(".d");
    workshop_.run(compiler_ + macros_of(pass, side) +
                  Command{"-std=gnu++20", "-include", installation().headers[0] / "ascsim/prelude.hpp", "-include",
                          installation().headers[0] / "ascsim/operation_count.hpp", "-include",
                          installation().headers[1] / "ascsim/offered_kernel.hpp", "-MD", "-MF", list, "-MT", "object",
                          "-E", "-xc++", source_.path, "-o", text});
    Output output{.text = read_text(text), .read = parse_dependencies(read_text(list))};
    const Offers offers = output.has_ascend_c() && !output.has_pto() ? Offers::Kernels : Offers::None;
    output.text = rewrite_keywords(std::move(output.text), offers);
    output.macro_use = macro_use_in(output.read, options_.flags);
    return output;
  }

  // Launches are rewritten after preprocessing, which finds those in macros and headers too. Most sources do not ask
  // for the kind of core, so the cube's pass waits to see if the vector's output will do.
  void preprocess_passes() {
    const bool may_share = options_.core_kinds.size() != 1 && !macro_use_in({source_.path}, {}).tells_cores_apart;
    for_each_in_parallel(passes_, [&](Pass& pass) {
      if (!may_share || pass.core_kind == CoreKind::Vector)
        pass.output = std::make_shared<Output>(preprocess(pass, Side::Device));
    });
    for_each_in_parallel(passes_, [&](Pass& pass) {
      if (!pass.output) pass.output = pass_for(pass.architecture, CoreKind::Vector)->output;
      if (may_share && pass.core_kind == CoreKind::Cube && pass.output->macro_use.tells_cores_apart)
        pass.output = std::make_shared<Output>(preprocess(pass, Side::Device));
      pass.text = for_core(pass.core_kind, pass.output->text);
      pass.survey.emplace(pass.text.whole, installation().headers);
    });
  }

  // Few sources tell the host from the device, so only those are preprocessed once more.
  Preprocessed text_for_host(const Pass& pass, FileSet& read) {
    if (!pass.output->macro_use.tells_host_from_device) return pass.text;
    Output output = preprocess(pass, Side::Host);
    read.merge(output.read);
    Preprocessed text = for_core(pass.core_kind, output.text);
    const std::vector on_host = launches_in(text.libraries.rest), on_device = launches_in(pass.text.libraries.rest);
    if (on_host == on_device) return text;
    const auto [host_only, device_only] = std::ranges::mismatch(on_host, on_device);
    throw RequestError(
        fmt::format("{}: ascsim does not support a launch that depends on __NPU_HOST__ or __NPU_DEVICE__; move it out "
                    "of the #if",
                    on_host.size() >= on_device.size() ? *host_only : *device_only));
  }

  // Null if there is none.
  const Pass* pass_for(Architecture architecture, CoreKind kind) const {
    for (const Pass& pass : passes_) {
      if (pass.architecture == architecture && pass.core_kind == kind) return &pass;
    }
    return nullptr;
  }

  std::optional<KernelTraits> traits_in(Architecture architecture, CoreKind kind, std::string_view kernel,
                                        Callee callee) const {
    const Pass* pass = pass_for(architecture, kind);
    return pass == nullptr ? std::nullopt : pass->survey->traits_of(kernel, callee);
  }

  bool is_in_another_file(std::string_view kernel, Callee callee) const {
    return std::ranges::count(callee, "<") == 0 && std::ranges::all_of(passes_, [&](const Pass& pass) {
             return !pass.output->has_pto() && pass.survey->declares(kernel) && !pass.survey->traits_of(kernel);
           });
  }

  Placement placement_in(const Pass& pass, std::string_view kernel, Callee callee) const {
    if (is_in_another_file(kernel, callee)) return Placement::InAnotherFile;
    if (options_.core_kinds.size() == 1) return Placement::Present;
    const auto on_cube = traits_in(pass.architecture, CoreKind::Cube, kernel, callee);
    const auto on_vector = traits_in(pass.architecture, CoreKind::Vector, kernel, callee);
    if (!runs_in(pass, kernel, on_cube, on_vector)) return Placement::Absent;
    return on_cube && on_cube->stated == KernelKind::OneToOne ? Placement::OneToOne : Placement::Present;
  }

  // The flags say which cores run a kernel, though in a mixed build an attribute may narrow that. Else the source says.
  bool runs_in(const Pass& pass, std::string_view kernel, const std::optional<KernelTraits>& on_cube,
               const std::optional<KernelTraits>& on_vector) const {
    const bool is_defined = on_cube || on_vector;
    if (!is_defined && pass.survey->declares(kernel)) {
      throw RequestError(
          fmt::format("{}: the kernel '{}' is launched but not defined here; ascsim needs a kernel and its launch "
                      "in one file, or in headers that the file includes",
                      source_.path.string(), kernel));
    }
    if (!options_.core_kinds.empty() && !(on_cube && on_cube->stated)) return true;
    if (!is_defined || (on_cube && on_vector && is_unclear(*on_cube, *on_vector))) {
      throw RequestError(fmt::format(
          "{}: the source does not tell which cores '{}' runs on; say it with --cce-aicore-arch=dav-c220-vec, "
          "-cube or neither (dav-c310 for the 950), or with __attribute__((aiv)) or ((aic))",
          source_.path.string(), kernel));
    }
    return needs_core(pass.core_kind, on_cube, on_vector);
  }

  std::string rewritten_for(const Pass& pass, std::string_view text) const {
    return rewrite_stage_pragmas(rewrite_launches(
        text, unit_, [&](std::string_view kernel, Callee callee) { return placement_in(pass, kernel, callee); }));
  }

  fs::path build_host_code(const Preprocessed& text) {
    const auto rewrite = [&](std::string_view part) {
      return rewrite_stage_pragmas(rewrite_launches(part, unit_, [&](std::string_view kernel, Callee callee) {
        return is_in_another_file(kernel, callee) ? Placement::InAnotherFile : Placement::Absent;
      }));
    };
    return text_compiler_.compile(text, rewrite, line_flags(text.is_from_clang(), options_.flags));
  }

  // Messages come from the text without counts, so that they show the user's own columns and code.
  fs::path compile_with_counts(const Pass& pass) {
    const auto rewrite = [&](std::string_view part) { return with_idle_main(rewritten_for(pass, part)); };
    const Command flags = instrumentation_flags(pass.text.is_from_clang(), options_.flags);
    const Preprocessed text = with_operation_counts(pass.text);
    fs::path counted = workshop_.file(".o");
    const Attempt attempt = text_compiler_.try_quickly(text, rewrite, flags, counted);
    if (attempt.is_clean()) return counted;
    fs::path plain = text_compiler_.compile(pass.text, rewrite, flags);
    if (attempt.has_succeeded || text_compiler_.try_whole(text, rewrite, flags + Command{"-w"}, counted).has_succeeded)
      return counted;
    workshop_.show(fmt::format("ascsim: warning: the scalar code of {} takes no time, as ascsim could not count it\n",
                               source_.path.string()));
    return plain;
  }

  // The passes give different bodies to functions of one name, so every symbol is made local.
  fs::path build_device_code(const Pass& pass) {
    const fs::path compiled = compile_with_counts(pass);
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
  TextCompiler text_compiler_;
  std::list<Pass> passes_;
  uint64_t unit_ = 0;  // tells this source's launches from those of others
};

}  // namespace

FileSet compile_source(const SourceFile& source, const CompileOptions& options, const fs::path& object,
                       Workshop& workshop, Headers headers) {
  return SourceBuild(source, options, workshop, headers).build(object);
}

}  // namespace ascsim::compiler
