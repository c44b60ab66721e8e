#include "models/memory/transfer_cost.hpp"

#include <algorithm>
#include <utility>

namespace ascsim::models {
namespace {

// Rows that follow each other make one burst, unless each is taken apart into fractals. Where unknown indices choose
// the rows, they are taken to be the table's first.
isa::Region bursts_of(const Transfer& transfer) {
  isa::Region region = transfer.region;
  if (region.role == isa::Role::Indexed) {
    const int64_t rows = std::max<int64_t>(transfer.work.instructions, 1);
    const int64_t table = region.bytes().count();
    region.burst = isa::ceil_div(transfer.work.bytes.count(), rows);
    region.repetitions = {{{rows, rows * region.burst <= table ? region.burst : 0}}};
    return region;
  }
  isa::Repetition& rows = region.repetitions[0];
  if (!transfer.work.makes_fractals && rows.stride == region.burst) region.burst *= std::exchange(rows.count, 1);
  return region;
}

int64_t lines_crossed(const isa::Region& region, int64_t line_bytes) {
  int64_t lines = 0;
  region.for_each_burst(
      [&](int64_t address) { lines += isa::ceil_div(address % line_bytes + region.burst, line_bytes); });
  return lines;
}

double real(int64_t value) { return static_cast<double>(value); }

// `moved` is the transfer's bytes in whole sectors.
Traffic traffic_of(const Transfer& transfer, const L2Cache::Lookup& found, int64_t moved, const ChipSpec& chip) {
  const bool reads = reads_global_memory(transfer.work.path);
  const int64_t line = chip.l2.line_bytes;
  return {.lines_read = reads ? found.lines : 0,
          .lines_missed = found.missed,
          .from_hbm = Bytes(!reads                 ? 0
                            : transfer.bypasses_l2 ? moved
                                                   : found.missed * line),
          .to_hbm = Bytes(!reads && transfer.bypasses_l2 ? moved : found.written_back * line)};
}

// The sums over all the bursts of a transfer.
struct Tally {
  L2Cache::Lookup found;
  int64_t moved = 0;  // in whole sectors
  int64_t requests = 0;
  int64_t splits = 0;  // the lines that bursts cross only because they are misaligned
};

void add_bursts(const isa::Region& region, bool bypasses_l2, L2Cache& l2, const ChipSpec& chip, Tally& tally) {
  const int64_t line = chip.l2.line_bytes, bursts = region.bytes().count() / region.burst;
  L2Cache::Lookup found;
  if (bypasses_l2) {
    found.lines = lines_crossed(region, line);
    found.missed = region.access == isa::Access::Read ? found.lines : 0;
  } else {
    found = l2.access(region);
  }
  tally.found = {tally.found.lines + found.lines, tally.found.missed + found.missed,
                 tally.found.written_back + found.written_back, std::max(tally.found.newest_found, found.newest_found)};
  tally.moved += bursts * isa::round_up(region.burst, chip.l2.sector_bytes);
  tally.requests += bursts * isa::ceil_div(region.burst, chip.l2.request_bytes);
  tally.splits += found.lines - bursts * isa::ceil_div(region.burst, line);
}

}  // namespace

TransferCost look_up(const Transfer& transfer, std::span<const isa::Region::Extent> runs, L2Cache& l2,
                     const ChipSpec& chip) {
  const int64_t miss_bytes = transfer.work.makes_fractals ? chip.fractalising_request_bytes : chip.l2.request_bytes;
  const uint64_t arrived_before = l2.arrivals();
  Tally tally;
  if (runs.empty()) add_bursts(bursts_of(transfer), transfer.bypasses_l2, l2, chip, tally);
  for (const auto& [first, end] : runs) {
    const uint64_t newest = tally.found.newest_found;
    add_bursts({.access = transfer.region.access, .base = first, .burst = end - first}, transfer.bypasses_l2, l2, chip,
               tally);
    // A transfer does not wait for the lines that it brings itself.
    if (tally.found.newest_found > arrived_before) tally.found.newest_found = newest;
  }

  const auto& [found, moved, requests, splits] = tally;
  const double waste = 1 + real(splits) * chip.l2.split_bytes / real(moved), bytes = transfer.work.bytes.real();
  const double split_requests = real(splits) * std::min(chip.l2.split_bytes / real(chip.l2.request_bytes), 1.0);
  Traffic traffic = traffic_of(transfer, found, moved, chip);
  traffic.splits = splits;
  return {.l2_bytes = real(moved) * waste * (reads_global_memory(transfer.work.path) ? 1 : chip.l2.write_cost) / bytes,
          .hbm_bytes = (traffic.from_hbm.real() * waste + traffic.to_hbm.real() * chip.hbm.write_cost) / bytes,
          // The converter to fractals takes as long for a part of a sector as for all of it.
          .port_bytes = transfer.work.makes_fractals ? std::max(real(moved) / bytes, 1.0) : 1,
          .requests = (real(requests) + split_requests) / bytes,
          .requests_if_missed = (std::max(real(requests), real(moved) / real(miss_bytes)) + split_requests) / bytes,
          .missed = real(found.missed) / real(found.lines),
          .newest_found = found.newest_found,
          .traffic = traffic};
}

}  // namespace ascsim::models
