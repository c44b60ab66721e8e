// A kernel in .pto text, as a workload.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>

#include "isa/decoding.hpp"
#include "isa/spelling.hpp"
#include "isa/text/kernel.hpp"
#include "isa/text/limits.hpp"
#include "isa/text/scalars.hpp"
#include "sim/files/npy.hpp"
#include "tools/run/case.hpp"
#include "tools/run/pto_data.hpp"

namespace ascsim::runner {
namespace {

namespace fs = std::filesystem;
namespace text = isa::text;
using Assignments = std::map<std::string, std::string>;

std::string read_source(const std::string& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error)) throw RequestError(fmt::format("there is no file '{}'", path));
  std::string source;
  try {
    source = read_text_file(path, text::kMostTextBytes);
  } catch (const RequestError& refusal) {
    throw RequestError(fmt::format("'{}': {}", path, refusal.what()));
  }
  // With CR alone at the ends of lines, the first comment would swallow the file.
  if (source.find('\n') == std::string::npos) std::ranges::replace(source, '\r', '\n');
  return source;
}

// The message, and under it the part of the line around the fault, with a caret.
std::string show(const text::TextError& error, const std::string& path, std::string_view source) {
  constexpr size_t kBefore = 70, kWidth = 110;
  const auto [line_number, column] = error.position();
  for (int line = 1; line < line_number; ++line) source.remove_prefix(source.find('\n') + 1);
  source = source.substr(0, source.find('\n'));
  const size_t at = std::min(static_cast<size_t>(column - 1), source.size()), first = at > kBefore ? at - kBefore : 0;
  std::string excerpt = (first > 0 ? "..." : "") + std::string(source.substr(first, kWidth));
  for (char& letter : excerpt)
    letter = letter == '\t' || letter == '\r' ? ' ' : letter < ' ' || letter > '~' ? '?' : letter;

  std::string message = error.what();
  if (const auto* unknown = dynamic_cast<const text::UnknownOperation*>(&error)) {
    message +=
        fmt::format("; the nearest is '{}'", nearest_name(unknown->name().substr(0, kWidth), text::operation_names()));
  }
  return fmt::format("{}:{}:{}: error: {}\n  {}{}\n  {}^", path, line_number, column, message, excerpt,
                     source.size() > first + kWidth ? "..." : "", std::string(at - first + (first > 0 ? 3 : 0), ' '));
}

bool is_pointer(const text::Type& type) { return type.kind == text::Type::Kind::Pointer || type.is_global(); }

Assignments assignments(const text::Kernel& kernel, std::string_view option, const std::vector<std::string>& words) {
  const bool takes_files = option != "--arg";
  std::vector<std::string> names;
  std::string listed;
  for (const text::Parameter& parameter : kernel.parameters()) {
    if (!(takes_files ? is_pointer(parameter.type) : parameter.type.is_scalar())) continue;
    listed += (listed.empty() ? "" : ", ") + names.emplace_back(parameter.name);
  }
  Assignments given;
  for (const std::string& word : words) {
    const size_t first = word.starts_with('%') ? 1 : 0, equals = word.find('=');
    const std::string name = word.substr(first, equals - first);
    if (equals == std::string::npos || std::ranges::find(names, name) == names.end()) {
      throw RequestError(fmt::format("{} takes NAME={}, where NAME is a {} of @{} ({}), not '{}'", option,
                                     takes_files ? "FILE" : "VALUE", takes_files ? "pointer" : "scalar", kernel.name(),
                                     names.empty() ? "it has none" : listed, word));
    }
    if (!given.emplace(name, word.substr(equals + 1)).second) {
      throw RequestError(fmt::format("{} names '{}' twice; keep one", option, name));
    }
  }
  return given;
}

std::vector<text::Value> scalar_arguments(const text::Kernel& kernel, const Assignments& given) {
  std::vector<text::Value> values;
  std::string missing;
  for (const text::Parameter& parameter : kernel.parameters()) {
    text::Value& value = values.emplace_back();
    if (!parameter.type.is_scalar()) continue;
    const auto word = given.find(parameter.name);
    if (word == given.end() && is_place_of_core(parameter)) {
      value.integer = text::kOwnPlace;
    } else if (word == given.end()) {
      missing += fmt::format(" --arg {}=<{}>", parameter.name, spell(parameter.type));
    } else if (const auto parsed = text::parse_scalar(word->second, text::NumberFormat::of(parameter.type))) {
      value = *parsed;
    } else {
      throw RequestError(fmt::format("--arg {} is '{}', which is no value of its type, {}", parameter.name,
                                     word->second, spell(parameter.type)));
    }
  }
  if (!missing.empty())
    throw RequestError(fmt::format("@{} needs its scalar arguments; add{}", kernel.name(), missing));
  return values;
}

std::optional<double> parse_tolerance(const sim::TextKernel& request) {
  if (request.tolerance.empty()) return std::nullopt;
  if (request.expected.empty()) throw RequestError("--tolerance has no use without --expect");
  const auto value = text::parse_scalar(request.tolerance, text::NumberFormat::of(isa::DType::F32));
  if (value && value->real >= 0 && std::isfinite(value->real)) return value->real;
  throw RequestError(
      fmt::format("--tolerance is '{}', but must be a number from 0 up, such as 1e-3", request.tolerance));
}

// While it lives, what a kernel prints goes to standard error, so that --json leaves only the summary on the other.
class DivertedPrints {
 public:
  DivertedPrints() : saved_((std::fflush(stdout), dup(STDOUT_FILENO))) { dup2(STDERR_FILENO, STDOUT_FILENO); }
  ~DivertedPrints() {
    std::fflush(stdout);
    dup2(saved_, STDOUT_FILENO);
    close(saved_);
  }
  DivertedPrints(const DivertedPrints&) = delete;
  DivertedPrints& operator=(const DivertedPrints&) = delete;

 private:
  int saved_;
};

struct Source {
  std::string path;
  std::string text;

  // A fault in the text becomes a refusal that shows its line.
  template <typename Step>
  auto explaining_errors(Step step) const {
    try {
      return step();
    } catch (const text::TextError& error) {
      throw RequestError(show(error, path, text));
    }
  }
};

text::Kernel::Choice choice_for(const sim::TextKernel& request, const sim::RunOptions& options) {
  text::Kernel::Choice choice{request.function};
  if (!options.chip.empty()) choice.architecture = options.load_chip().architecture;
  return choice;
}

class TextWorkload : public kernels::Workload {
 public:
  TextWorkload(const Source& source, const sim::TextKernel& request, const sim::RunOptions& options)
      : source_(source),
        kernel_(source_.path, source_.text, choice_for(request, options)),
        blocks_(request.blocks),
        has_values_(!options.timing_only),
        prints_json_(options.json),
        tolerance_(parse_tolerance(request)) {
    const text::Kernel& kernel = kernel_;
    name = fs::path(request.file).stem().string();
    flops.reset();
    is_users = true;
    params = {{"function", kernel.name()}, {"blocks", blocks_}};
    arguments_ = scalar_arguments(kernel, assignments(kernel, "--arg", request.scalars));
    const Assignments inputs = assignments(kernel, "--in", options.in);
    const Assignments results = assignments(kernel, "--expect", request.expected);
    const std::vector<text::PointerUse> uses = kernel.survey(arguments_, blocks_);
    for (size_t index = 0; index < uses.size(); ++index) {
      const text::Parameter& parameter = kernel.parameters()[index];
      if (is_pointer(parameter.type)) add_pointer(index, uses[index], inputs, results);
      const std::string key =
          std::ranges::count(params, parameter.name, &sim::Param::name) > 0 ? "%" + parameter.name : parameter.name;
      if (parameter.type.is_integer() && arguments_[index].integer != text::kOwnPlace)
        params.push_back({key, arguments_[index].integer});
      if (parameter.type.is_real()) params.push_back({key, arguments_[index].real});
    }
  }

  const text::Kernel& kernel() const { return kernel_; }

  void launch(sim::Session& session) override {
    for (Pointer& pointer : pointers_) {
      Array& array = pointer.array;
      array.data = session.memory().allocate(array.name, isa::Bytes(std::max<int64_t>(array.bytes(), 1)));
      arguments_[pointer.parameter].global = {.data = array.data, .type = array.type};
    }
    require_host_memory();
    for (const Pointer& pointer : pointers_) {
      if (!is_filled(pointer)) continue;
      pointer.input ? pointer.input->copy_to(pointer.array) : fill_seeded(pointer.array);
    }

    std::optional<DivertedPrints> diverted;
    if (prints_json_) diverted.emplace();
    text::Launch launch(kernel_, arguments_);
    const auto program = [&](isa::CoreKind kind) {
      return kernel_.runs_on(kind) ? std::optional(sim::CoreCode{text::Launch::enter}) : std::nullopt;
    };
    void* const arguments[] = {&launch};
    session.launch({kernel_.name(), program(isa::CoreKind::Cube), program(isa::CoreKind::Vector)}, blocks_, arguments);
    source_.explaining_errors([&] { launch.throw_any_fault(); });
  }

  sim::CheckResult check() const override {
    sim::CheckResult all{.detail = "no --expect names a result"};
    for (const Pointer& pointer : pointers_) {
      if (!pointer.expected) continue;
      const sim::CheckResult one = compare(pointer.array, *pointer.expected, tolerance_);
      all.max_abs_err = std::max(all.max_abs_err, one.max_abs_err);
      if (one.status == all.status && all.max_abs_err) {
        all.detail += "; " + one.detail;
        all.wrong.insert(all.wrong.end(), one.wrong.begin(), one.wrong.end());
      } else if (all.status == sim::CheckStatus::Skipped || one.status == sim::CheckStatus::Fail) {
        all = {one.status, all.max_abs_err, one.detail, one.wrong};
      }
    }
    return all;
  }

  std::string report(const sim::Summary& /*summary*/, const fs::path& /*folder*/) const override {
    return kernel_.is_undivided()
               ? "the text has no sections, so ascsim divided it between the cube and one vector core"
               : "";
  }

  sim::Words saved_files() const override {
    sim::Words files;
    for (const Pointer& pointer : pointers_) files.push_back(pointer.array.name + ".npy");
    return files;
  }

  void save(const fs::path& folder) const override {
    for (const Pointer& pointer : pointers_) {
      const Array& array = pointer.array;
      sim::write_npy(folder / (array.name + ".npy"), array.type, array.shape, array.data);
    }
  }

 private:
  struct Pointer {
    size_t parameter = 0;
    Array array;
    bool is_read_by_scalar = false;
    std::optional<ArrayFile> input;
    std::optional<ArrayFile> expected;
  };

  void add_pointer(size_t index, const text::PointerUse& use, const Assignments& inputs, const Assignments& results) {
    const text::Parameter& parameter = kernel_.parameters()[index];
    Pointer& pointer = pointers_.emplace_back(
        Pointer{index, {parameter.name, parameter.type.element, use.shape}, use.is_read_by_scalar});
    Array& array = pointer.array;
    const int64_t element_bytes = size_of(array.type);
    if (array.shape.empty()) array.shape = {use.viewed_bytes / element_bytes};
    if (const auto path = inputs.find(array.name); path != inputs.end()) {
      const ArrayFile& file = pointer.input.emplace(path->second, array);
      if (file.count() * element_bytes < std::min(use.reached_bytes, use.viewed_bytes)) {
        throw RequestError(
            fmt::format("'{}' has {} elements, but the kernel reaches {} through %{}; give a larger file", path->second,
                        file.count(), use.reached_bytes / element_bytes, array.name));
      }
      if (file.has_shape() || file.count() != array.count()) array.shape = file.shape();
    }
    if (const auto path = results.find(array.name); path != results.end()) {
      const ArrayFile& file = pointer.expected.emplace(path->second, array);
      if (file.count() != array.count()) {
        throw RequestError(
            fmt::format("'{}' has {} elements, but %{} has {}; give a file of that size, or size %{} with --in",
                        path->second, file.count(), array.name, array.count(), array.name));
      }
    }
  }

  // Scalar code may branch on what it reads, so that data counts for the time too.
  bool is_filled(const Pointer& pointer) const { return has_values_ || pointer.is_read_by_scalar; }

  // Better to refuse now than to be killed by the system half-way.
  void require_host_memory() const {
    int64_t needed = 0;
    for (const Pointer& pointer : pointers_) needed += is_filled(pointer) ? pointer.array.bytes() : 0;
    const int64_t available = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    if (needed <= available) return;
    throw RequestError(fmt::format("the pointers' data takes {} MiB and this machine has {} MiB; use --timing-only",
                                   needed >> 20, available >> 20));
  }

  Source source_;
  text::Kernel kernel_;
  int64_t blocks_;
  bool has_values_;
  bool prints_json_;
  std::optional<double> tolerance_;
  std::vector<text::Value> arguments_;
  std::vector<Pointer> pointers_;
};

}  // namespace

Plan plan_for(const sim::TextKernel& kernel, const sim::RunOptions& options, const Audience& /*audience*/) {
  if (kernel.blocks < 1 || kernel.blocks > sim::kMaxBlocks)
    throw RequestError(fmt::format("--blocks is {}, but must be from 1 to {}", kernel.blocks, sim::kMaxBlocks));
  const Source source{kernel.file, read_source(kernel.file)};
  auto workload = source.explaining_errors([&] { return std::make_unique<TextWorkload>(source, kernel, options); });

  Plan plan{.options = options, .inputs = files_named_in(options.in)};
  std::ranges::copy(files_named_in(kernel.expected), std::back_inserter(plan.inputs));
  plan.inputs.emplace_back(kernel.file);
  plan.options.in.clear();  // the workload has read them
  if (options.chip.empty() && workload->kernel().architecture() == isa::Architecture::A5) plan.options.chip = "950";
  const std::string name = workload->kernel().name();
  plan.cases.push_back(make_case(name, std::move(workload)));
  return plan;
}

}  // namespace ascsim::runner
