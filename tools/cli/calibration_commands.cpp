#include "tools/cli/calibration_commands.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <set>
#include <sstream>

#include "isa/errors.hpp"
#include "models/chips/chip_catalog.hpp"
#include "sim/checks/finding.hpp"
#include "sim/files/json.hpp"
#include "sim/files/output_file.hpp"
#include "sim/files/own_files.hpp"
#include "tools/calibration/fit.hpp"
#include "tools/calibration/validation.hpp"

namespace ascsim::cli {
namespace {

using calibration::Measurement;
using calibration::Validation;

std::string chip_of(const CalibrationRequest& request) { return request.chip.empty() ? "910b1" : request.chip; }

std::vector<Measurement> measurements_for(const CalibrationRequest& request, const Console& console) {
  std::vector<Measurement> rows = request.table.empty() ? calibration::built_in_measurements()
                                                        : calibration::read_measurements(request.table, console.err);
  for (Measurement& row : rows) {
    if (row.chip.empty()) row.chip = chip_of(request);
  }
  return rows;
}

void keep_rows_of(std::vector<Measurement>& rows, const std::function<bool(const models::ChipSpec&)>& is_wanted) {
  std::map<std::string, bool> wanted;
  std::erase_if(rows, [&](const Measurement& row) {
    const auto [chip, is_new] = wanted.try_emplace(row.chip);
    if (is_new) chip->second = is_wanted(models::load_chip(row.chip));
    return !chip->second;
  });
}

// The file is refused now, and not after a long fit. `mark` is what one that ascsim wrote has in its first lines.
void open_output(std::optional<sim::OutputFile>& file, std::string_view mark, const std::vector<Measurement>& rows,
                 const CalibrationRequest& request) {
  if (request.output.empty()) return;
  sim::Paths inputs = {request.table, request.chip};
  for (const Measurement& row : rows) inputs.emplace_back(row.chip);
  sim::require_replaceable(request.output, mark, inputs);
  file.emplace(request.output);
}

void require_family(std::string_view option, const std::string& family, const std::vector<Measurement>& rows) {
  std::set<std::string> known;
  for (const Measurement& row : rows) known.insert(row.family);
  if (family.empty() || known.contains(family)) return;
  throw RequestError(fmt::format("{} is '{}', but must be one of {}", option, family, fmt::join(known, ", ")));
}

double mean_error_of(const Validation& validation) {
  double sum = 0;
  for (const calibration::RowError& row : validation.rows) sum += std::abs(row.error());
  return sum / static_cast<double>(validation.rows.size());
}

std::vector<Measurement> unfitted_rows_of(const std::string& family, std::vector<Measurement> rows) {
  std::erase_if(rows, [&](const Measurement& row) { return row.family != family; });
  for (Measurement& row : rows) row.stage = calibration::Stage::None;
  return rows;
}

ExitStatus leave_out_each(const std::vector<Measurement>& rows, const models::ChipSpec& chip, const Console& console) {
  std::vector<std::string> families;
  for (const Measurement& row : rows) {
    if (row.stage == calibration::Stage::Whole && std::ranges::count(families, row.family) == 0)
      families.push_back(row.family);
  }
  if (families.empty()) throw RequestError("no family has 'whole' in the column 'fit', so none can be left out");
  const std::vector<calibration::Figures> fitted = calibration::fit_without_each(families, rows, chip, console.err);
  console.out << fmt::format("{:<28}{:>5}{:>8}{:>8}\n", "left out on " + chip.name, "rows", "mean", "worst");
  double sum = 0;
  for (size_t i = 0; i < families.size(); ++i) {
    const Validation validation = calibration::validate(unfitted_rows_of(families[i], rows), fitted[i]);
    sum += mean_error_of(validation);
    console.out << fmt::format("{:<28}{:>5}{:>7.1f}%{:>7.1f}%\n", families[i] + " ", validation.rows.size(),
                               mean_error_of(validation),
                               std::ranges::max(validation.families, {}, &calibration::FamilyError::worst).worst);
  }
  console.out << fmt::format("{:<33}{:>7.1f}%\n", "mean of the families", sum / static_cast<double>(families.size()));
  return ExitStatus::Success;
}

std::string chip_file(models::ChipSpec chip, const calibration::Figures& figures, const Validation& validation,
                      const CalibrationRequest& request) {
  const std::string table =
      request.table.empty() ? "the built-in measurements" : std::filesystem::path(request.table).filename().string();
  for (const auto& [key, value] : figures) chip.set(key, {value, models::Origin::Fitted, "ascsim fit, on " + table});
  chip.unseen_error.reset();  // it was that of other figures
  sim::Json file = sim::Json::parse(models::chip_to_json(chip));
  file["name"] = std::filesystem::path(request.output).stem().string();
  file["validation"] = fmt::format("fitted on {}: mean error {:.1f}% over {}", table, mean_error_of(validation),
                                   sim::plural(static_cast<int64_t>(validation.rows.size()), "row"));
  return sim::to_text(file);
}

}  // namespace

ExitStatus run_validation(const CalibrationRequest& request, const Console& console) {
  std::vector<Measurement> rows = measurements_for(request, console);
  if (!request.chip.empty()) {
    const std::string chosen = models::load_chip(request.chip).name;
    keep_rows_of(rows, [&](const models::ChipSpec& chip) { return chip.name == chosen; });
    if (rows.empty())
      throw RequestError(fmt::format("no measurement is of the chip '{}'; give a CSV file of your own", chosen));
  }
  require_family("--family", request.family, rows);
  std::erase_if(rows, [&](const Measurement& row) { return !request.family.empty() && row.family != request.family; });
  for (Measurement& row : rows) {
    if (!request.table.empty()) row.stage = calibration::Stage::None;  // no fit is known to have seen it
  }
  std::optional<sim::OutputFile> plot;
  open_output(plot, calibration::kPlotStart, rows, request);

  const Validation validation = calibration::validate(rows, {});
  if (plot) {
    plot->write(calibration::plot_validation(validation));
    plot->commit();
  }
  console.out << (request.json ? to_json_text(validation) : calibration::format_validation(validation));
  return validation.is_within_bounds() ? ExitStatus::Success : ExitStatus::KernelFault;
}

ExitStatus run_fit(const CalibrationRequest& request, const Console& console) {
  const models::ChipSpec chip = models::load_chip(chip_of(request));
  std::vector<Measurement> rows = measurements_for(request, console);
  keep_rows_of(rows, [&](const models::ChipSpec& other) { return other.architecture == chip.architecture; });
  require_family("--leave-out", request.leave_out, rows);
  if (std::ranges::all_of(rows, [&](const Measurement& row) {
        return row.stage == calibration::Stage::None || row.family == request.leave_out;
      })) {
    throw RequestError(fmt::format("no measurement is left to fit {} on", chip.name));
  }
  if (request.leaves_out_each && !(request.leave_out.empty() && request.output.empty()))
    throw RequestError("--leave-out-each makes many fits, so it goes with neither --leave-out nor --out");
  if (request.leaves_out_each) return leave_out_each(rows, chip, console);
  std::optional<sim::OutputFile> file;
  open_output(file, R"("validation": "fitted on )", rows, request);

  const calibration::Figures figures =
      request.leave_out.empty()
          ? calibration::fit(rows, chip, request.afresh, console.err)
          : calibration::fit_without_each({&request.leave_out, 1}, rows, chip, console.err).front();
  if (!request.leave_out.empty()) rows = unfitted_rows_of(request.leave_out, rows);
  const Validation validation = calibration::validate(rows, figures);
  console.out << calibration::format_validation(validation)
              << fmt::format("\n{:<46}{:>10}{:>10}\n", "figure", chip.name, "fitted");
  for (const auto& [key, value] : figures)
    console.out << fmt::format("{:<46}{:>10}{:>10}\n", key, chip.figures.at(key).value, value);
  if (file) {
    file->write(chip_file(chip, figures, validation, request));
    file->commit();
    console.out << fmt::format("wrote {}; use it with --chip\n", request.output);
  }
  return ExitStatus::Success;
}

}  // namespace ascsim::cli
