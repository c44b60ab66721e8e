#include "tools/cli/pto_command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>

#include "isa/decoding.hpp"
#include "isa/text/kernel.hpp"
#include "isa/text/limits.hpp"
#include "isa/text/scalars.hpp"
#include "models/spelling.hpp"
#include "sim/files/npy.hpp"
#include "tools/cli/pto_data.hpp"

namespace ascsim::cli {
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
    message += fmt::format("; the nearest is '{}'",
                           models::nearest_name(unknown->name().substr(0, kWidth), text::operation_names()));
  }
  return fmt::format("{}:{}:{}: error: {}\n  {}{}\n  {}^", path, line_number, column, message, excerpt,
                     source.size() > first + kWidth ? "..." : "", std::string(at - first + (first > 0 ? 3 : 0), ' '));
}

bool is_pointer(const text::Type& type) { return type.kind == text::Type::Kind::Pointer; }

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
    if (word == given.end()) {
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

std::optional<double> parse_tolerance(const PtoRequest& request) {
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

class TextWorkload : public kernels::Workload {
 public:
  TextWorkload(const text::Kernel& kernel, const PtoRequest& request, const RunOptions& options)
      : kernel_(kernel),
        blocks_(request.blocks),
        has_values_(!options.timing_only),
        prints_json_(options.json),
        tolerance_(parse_tolerance(request)) {
    name = fs::path(request.files.front()).stem().string();
    params = {{"function", kernel.name()}, {"blocks", blocks_}};
    arguments_ = scalar_arguments(kernel, assignments(kernel, "--arg", request.scalars));
    const Assignments inputs = assignments(kernel, "--in", options.inputs);
    const Assignments results = assignments(kernel, "--expect", request.expected);
    const std::vector<text::PointerUse> uses = kernel.survey(arguments_, blocks_);
    for (size_t index = 0; index < uses.size(); ++index) {
      const text::Parameter& parameter = kernel.parameters()[index];
      if (is_pointer(parameter.type)) add_pointer(index, uses[index], inputs, results);
      const std::string key = params.contains(parameter.name) ? "%" + parameter.name : parameter.name;
      if (parameter.type.is_integer()) params[key] = arguments_[index].integer;
      if (parameter.type.is_real()) params[key] = arguments_[index].real;
    }
  }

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
      return kernel_.runs_on(kind) ? std::optional(models::Program{text::Launch::enter}) : std::nullopt;
    };
    void* const arguments[] = {&launch};
    session.launch({kernel_.name(), program(isa::CoreKind::Cube), program(isa::CoreKind::Vector)}, blocks_, arguments);
    launch.throw_any_fault();
  }

  sim::CheckResult check() const override {
    sim::CheckResult all{.detail = "no --expect names a result"};
    for (const Pointer& pointer : pointers_) {
      if (!pointer.expected) continue;
      const sim::CheckResult one = compare(pointer.array, *pointer.expected, tolerance_);
      all.max_abs_err = std::max(all.max_abs_err, one.max_abs_err);
      if (one.status == all.status) {
        all.detail += "; " + one.detail;
      } else if (all.status != sim::CheckStatus::Fail) {
        all = {one.status, all.max_abs_err, one.detail};
      }
    }
    return all;
  }

  std::string report(const sim::Session& /*session*/, kernels::Verdict /*verdict*/,
                     const fs::path& /*folder*/) const override {
    return kernel_.is_undivided()
               ? "the text has no sections, so ascsim divided it between the cube and one vector core"
               : "";
  }

  std::vector<std::string> save(const fs::path& folder) const {
    std::vector<std::string> files;
    for (const Pointer& pointer : pointers_)
      sim::write_npy(folder / files.emplace_back(pointer.array.name + ".npy"), pointer.array.type, pointer.array.shape,
                     pointer.array.data);
    return files;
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

  const text::Kernel& kernel_;
  int64_t blocks_;
  bool has_values_;
  bool prints_json_;
  std::optional<double> tolerance_;
  std::vector<text::Value> arguments_;
  std::vector<Pointer> pointers_;
};

ExitStatus run_source(const PtoRequest& request, std::string_view source, const OptionsForChip& options_for,
                      const Console& console) {
  text::Kernel::Choice choice{request.function};
  if (!request.chip.empty()) choice.architecture = options_for(request.chip).chip.architecture;
  const text::Kernel kernel(request.files.front(), source, choice);
  const bool wants_950 = request.chip.empty() && kernel.architecture() == isa::Architecture::A5;
  RunOptions options = options_for(wants_950 ? "950" : request.chip);

  auto made = std::make_unique<TextWorkload>(kernel, request, options);
  options.inputs.clear();
  options.save_users_data = [workload = made.get()](const fs::path& folder) { return workload->save(folder); };
  const std::unique_ptr<kernels::Workload> workloads[] = {std::move(made)};
  return run_workloads(kernel.name(), workloads, options, console);
}

}  // namespace

ExitStatus run_pto(const PtoRequest& request, const OptionsForChip& options_for, const Console& console) {
  if (request.files.size() != 1) {
    throw RequestError(
        fmt::format("`ascsim run` takes one .pto file and no other file, but was given {}", request.files.size()));
  }
  if (request.blocks < 1 || request.blocks > sim::kMaxBlocks) {
    throw RequestError(fmt::format("--blocks is {}, but must be from 1 to {}", request.blocks, sim::kMaxBlocks));
  }
  const std::string source = read_source(request.files.front());
  try {
    return run_source(request, source, options_for, console);
  } catch (const text::TextError& error) {
    throw RequestError(show(error, request.files.front(), source));
  }
}

}  // namespace ascsim::cli
