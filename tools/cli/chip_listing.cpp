#include "tools/cli/chip_listing.hpp"

#include <fmt/format.h>

#include "models/chips/chip_catalog.hpp"

namespace ascsim::cli {
namespace {

double peak_tflops(const models::ChipSpec& chip) {
  constexpr double kFlopsPerFractalProduct = 2 * 16 * 16 * 16;
  return chip.cores * kFlopsPerFractalProduct / chip.cube.cycles_per_fractal[1] * chip.clock_mhz / 1e6;
}

}  // namespace

std::string list_chips() {
  constexpr std::string_view kRow = "{:<7}{:>6}{:>6}{:>13}  {}\n";
  std::string text = fmt::format(kRow, "name", "cores", "MHz", "fp16 TFLOPS", "description");
  for (const std::string& name : models::built_in_chips()) {
    const models::ChipSpec chip = models::load_chip(name);
    text += fmt::format(kRow, name, chip.cores, chip.clock_mhz, std::lround(peak_tflops(chip)), chip.description);
  }

  text += "\n--chip also takes a chip file, or a vendor's SoC name:";
  const std::vector<std::string> socs = models::vendor_soc_names();
  for (size_t i = 0; i < socs.size(); ++i) text += fmt::format("{}{:<17}", i % 5 == 0 ? "\n  " : " ", socs[i]);
  return text + "\n\n`ascsim chips NAME` shows a chip's figures.\n";
}

std::string list_figures(const models::ChipSpec& chip) {
  std::string text = fmt::format("{}: {}; {}\n", chip.name, chip.description, chip.validation);
  for (const std::string& key : models::figure_keys(chip.architecture)) {
    const models::Figure& figure = chip.figures.at(key);
    text += fmt::format("  {:<44}{:>6}  {:<11}{}\n", key, figure.value, name_of(figure.origin), figure.source);
  }
  return text;
}

}  // namespace ascsim::cli
