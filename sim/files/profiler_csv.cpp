#include "sim/files/profiler_csv.hpp"

#include <fmt/format.h>

#include <set>

#include "traces/text/markup.hpp"

namespace ascsim::sim {
namespace {

using isa::CoreKind;
using isa::Pipe;
using models::ChipSpec;
using models::Cycles;
using traces::CoreTotals;
using traces::LaunchRecord;

constexpr std::array kKinds = {CoreKind::Cube, CoreKind::Vector};
constexpr std::string_view kNotModelled = "N/A";
constexpr std::string_view kOtherCore = "NA";  // the profiler's own spelling in PipeUtilization.csv
constexpr double kProfilersGigabyte = 1 << 30;

// Each cell is added with its column's name, so that the header cannot get out of step with the rows.
class Row {
 public:
  void add(std::string_view column, std::string_view cell) {
    const std::string_view comma = header_.empty() ? "" : ",";
    header_.append(comma).append(column);
    cells_.append(comma).append(blank_.empty() ? cell : blank_);
  }
  void add(std::string_view column, int64_t count) { add(column, std::to_string(count)); }
  void add_real(std::string_view column, double value, int decimals) {
    add(column, fmt::format("{:.{}f}", value, decimals));
  }
  void add_quotient(std::string_view column, double part, double whole, int decimals) {
    whole > 0 ? add_real(column, part / whole, decimals) : add(column, kNotModelled);
  }
  // Until it is called with nothing, `blank` stands in place of each cell.
  void blank_with(std::string_view blank) { blank_ = blank; }

  std::string header() const { return header_ + "\n"; }
  std::string cells() const { return cells_ + "\n"; }

 private:
  std::string header_;
  std::string cells_;
  std::string_view blank_;
};

std::string prefix_of(CoreKind kind) { return kind == CoreKind::Cube ? "aic_" : "aiv_"; }

bool is_mixed(const LaunchRecord& launch) {
  return launch.usage.cores_that_ran(CoreKind::Cube) > 0 && launch.usage.cores_that_ran(CoreKind::Vector) > 0;
}

void add_mean_core(Row& row, const ChipSpec& chip, const traces::PipeUsage& usage, CoreKind kind) {
  constexpr int kDecimals = 3;
  const bool is_cube = kind == CoreKind::Cube;
  const std::string prefix = prefix_of(kind);
  const auto cores = static_cast<double>(usage.cores_that_ran(kind));
  const Cycles in_blocks = usage.time_in_blocks(kind);
  row.blank_with(cores == 0 ? kNotModelled : "");
  row.add_quotient(is_cube ? "aicore_time(us)" : "aiv_time(us)", chip.microseconds(in_blocks), cores, kDecimals);
  row.add(prefix + "total_cycles", in_blocks.count());
  for (const Pipe pipe : is_cube ? std::vector{Pipe::Cube, Pipe::Scalar, Pipe::Mte1, Pipe::Mte2, Pipe::Fix}
                                 : std::vector{Pipe::Vector, Pipe::Scalar, Pipe::Mte2, Pipe::Mte3}) {
    const std::string name = prefix + std::string(pipe == Pipe::Cube     ? "mac"
                                                  : pipe == Pipe::Vector ? "vec"
                                                                         : name_of(pipe));
    const Cycles busy = usage.totals(kind, pipe).busy;
    row.add_quotient(name + "_time(us)", chip.microseconds(busy), cores, kDecimals);
    row.add_quotient(name + "_ratio", busy.real(), in_blocks.real(), kDecimals);
  }
  row.add(prefix + "icache_miss_rate", kNotModelled);
  row.blank_with("");
}

Row launch_row(const ChipSpec& chip, const LaunchRecord& launch, int64_t task, Cycles gap) {
  constexpr int kDecimals = 3;
  const bool has_cube = launch.usage.cores_that_ran(CoreKind::Cube) > 0;
  Row row;
  row.add("Device_id", 0);
  row.add("Model ID", kNotModelled);
  row.add("Task ID", task);
  row.add("Stream ID", kNotModelled);
  row.add("Op Name", traces::csv_cell(launch.kernel));
  row.add("OP Type", traces::csv_cell(launch.kernel));
  row.add("OP State", kNotModelled);
  row.add("Task Type", is_mixed(launch) ? "MIX_AIC" : has_cube ? "AI_CORE" : "AI_VECTOR_CORE");
  row.add_real("Task Start Time(us)", chip.microseconds(launch.begin), kDecimals);
  row.add_real("Task Duration(us)", chip.microseconds(launch.duration), kDecimals);
  row.add_real("Task Wait Time(us)", chip.microseconds(gap), kDecimals);
  row.add("Block Num", launch.blocks);
  row.add("Mix Block Num", is_mixed(launch) ? (models::kCoresPerAiCore - 1) * launch.blocks : 0);
  for (const std::string_view column : {"HF32 Eligible", "Input Shapes", "Input Data Types", "Input Formats",
                                        "Output Shapes", "Output Data Types", "Output Formats", "Context ID"})
    row.add(column, kNotModelled);
  for (const CoreKind kind : kKinds) add_mean_core(row, chip, launch.usage, kind);
  row.add_quotient("cube_utilization(%)", 100 * launch.usage.time_in_blocks(CoreKind::Cube).real(),
                   chip.cores * launch.duration.real(), kDecimals);
  return row;
}

// The profiler has a column for a cross-core id only if a scalar unit waited on it.
using WaitIds = std::array<std::set<int>, kKinds.size()>;

Cycles scalar_wait_within_core(const CoreTotals& core) {
  Cycles waited;
  for (const auto& [reason, cycles] : core.pipes[index_of(Pipe::Scalar)].stalls) {
    if (reason != "cross_core" && reason != "queue_full") waited += cycles;
  }
  return waited;
}

void add_one_core(Row& row, const ChipSpec& chip, const CoreTotals& core, CoreKind kind,
                  const std::set<int>& wait_ids) {
  constexpr int kDecimals = 6;
  const bool is_cube = kind == CoreKind::Cube;
  const std::string prefix = prefix_of(kind);
  const auto add_time = [&](const std::string& name, Cycles cycles) {
    row.add_real(prefix + name + "time(us)", chip.microseconds(cycles), kDecimals);
  };
  add_time("", core.in_blocks);
  row.add(prefix + "total_cycles", core.in_blocks.count());
  const auto queued = is_cube ? std::vector{Pipe::Cube, Pipe::Mte1, Pipe::Mte2, Pipe::Mte3, Pipe::Fix}
                              : std::vector{Pipe::Vector, Pipe::Mte2, Pipe::Mte3};
  const auto add_pipe = [&](Pipe pipe) {
    const std::string name = std::string(pipe == Pipe::Vector ? "vec" : name_of(pipe)) + "_";
    const traces::PipeTotals& totals = core.pipes[index_of(pipe)];
    add_time(name, totals.busy);
    row.add_quotient(prefix + name + "ratio", totals.busy.real(), core.in_blocks.real(), kDecimals);
    if (pipe == Pipe::Mte3 || pipe == (is_cube ? Pipe::Fix : Pipe::Mte2))
      row.add_quotient(prefix + name + "active_bw(GB/s)", totals.bytes.real() / kProfilersGigabyte,
                       chip.microseconds(totals.busy) / 1e6, kDecimals);
  };
  for (const Pipe pipe : queued) add_pipe(pipe);
  row.add(prefix + "icache_miss_rate", kNotModelled);
  add_pipe(Pipe::Scalar);
  for (const char* name : {"single", "dual", "wait_ib"}) row.add(prefix + "scalar_" + name + "_time(us)", kNotModelled);
  if (!is_cube) row.add("aiv_scalar_stall_by_ub_time(us)", kNotModelled);
  for (const Pipe pipe : queued)
    add_time(fmt::format("scalar_{}_stall_", name_of(pipe)), core.held_by_queue[index_of(pipe)]);
  add_time("scalar_wait_", scalar_wait_within_core(core));
  for (const int id : wait_ids) {
    const auto& waits = core.scalar_waits_by_cross_core_id;
    add_time(fmt::format("scalar_wait_id{}_", id), waits.contains(id) ? waits.at(id) : Cycles(0));
  }
}

Row core_row(const ChipSpec& chip, const LaunchRecord& launch, models::CoreId id, const CoreTotals& core,
             const WaitIds& wait_ids) {
  Row row;
  row.add("block_id", core.first_block);
  row.add("sub_block_id", id.kind() == CoreKind::Cube        ? "cube0"
                          : is_mixed(launch) && id.part == 2 ? "vector1"
                                                             : "vector0");
  for (const CoreKind kind : kKinds) {
    row.blank_with(kind == id.kind() ? "" : kOtherCore);
    add_one_core(row, chip, core, kind, wait_ids[index_of(kind)]);
  }
  row.blank_with("");
  row.add("Op Name", traces::csv_cell(launch.kernel));
  return row;
}

}  // namespace

std::string op_summary_csv(const ChipSpec& chip, traces::Launches launches) {
  std::string csv = launch_row(chip, {}, 0, {}).header();
  int64_t task = 0;
  Cycles last_end;
  for (const LaunchRecord& launch : launches) {
    csv += launch_row(chip, launch, task++, launch.begin - last_end).cells();
    last_end = launch.begin + launch.duration;
  }
  return csv;
}

std::string pipe_utilization_csv(const ChipSpec& chip, traces::Launches launches) {
  std::set<std::string_view> kernels;
  std::vector<const LaunchRecord*> firsts;
  WaitIds wait_ids;
  for (const LaunchRecord& launch : launches) {
    if (!kernels.insert(launch.kernel).second) continue;
    firsts.push_back(&launch);
    for (const auto& [id, core] : launch.usage.cores()) {
      for (const auto& [wait_id, cycles] : core.scalar_waits_by_cross_core_id)
        wait_ids[index_of(id.kind())].insert(wait_id);
    }
  }
  std::string csv = core_row(chip, {}, {}, {}, wait_ids).header();
  for (const LaunchRecord* launch : firsts) {
    for (const auto& [id, core] : launch->usage.cores()) csv += core_row(chip, *launch, id, core, wait_ids).cells();
  }
  return csv;
}

}  // namespace ascsim::sim
