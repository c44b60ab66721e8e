#include "models/chips/waste.hpp"

#include <algorithm>

#include "models/buffers/ub_banks.hpp"

namespace ascsim::models {
namespace {

using enum Waste::Cause;
using isa::VectorClass;

constexpr double kLeastShare = 0.15;
// Repeats, bursts and products that are fuller than this are ordinary tails.
constexpr double kHalfEmpty = 0.55;

double real(int64_t value) { return static_cast<double>(value); }

Waste waste(Waste::Cause cause, double share, int64_t first, int64_t second = 0) {
  if (!(share >= kLeastShare)) return {};
  const auto figure = [](int64_t value) { return static_cast<uint16_t>(std::clamp<int64_t>(value, 0, UINT16_MAX)); };
  return {cause, static_cast<uint8_t>(100 * std::min(share, 1.0)), {figure(first), figure(second)}};
}

// Operands that are moved by half a row of banks push their neighbours on, so that much overlap does not count.
bool lands_on_another(const isa::UbStream& moved, const isa::VectorStep& step, const isa::UbStream& unmoved) {
  const auto end_of = [&](const isa::UbStream& stream) {
    return stream.first + (step.repeats - 1) * stream.repeat_stride +
           (isa::kRepeatBytes / isa::kBlockBytes - 1) * stream.block_stride + 1;
  };
  return std::ranges::any_of(step.streams, [&](const isa::UbStream& other) {
    const int64_t shared = std::min(end_of(moved), end_of(other)) - std::max<int64_t>(moved.first, other.first);
    return other.first != unmoved.first && (other.first == moved.first || shared > isa::kUbBankGroups / 2);
  });
}

// As Waste numbers them. A result that is also read stands among the streams a second time.
int64_t operand_number(const isa::UbStreams& streams, size_t index) {
  constexpr int64_t kOtherSource = 3;
  if (index == 0 || streams[1].first != streams[0].first) return static_cast<int64_t>(index);
  return streams.size() == 3 && index == 2 ? kOtherSource : static_cast<int64_t>(index) - 1;
}

// Tries the moves that a kernel's author would: half a row of banks on, or into the next 64 KiB.
Waste cause_of_conflicts(const isa::VectorStep& step, double share, const ChipSpec& chip) {
  constexpr int64_t kRepeatsToTry = 16;
  constexpr int kHalfRow = isa::kUbBankGroups / 2;
  const auto slowdown = [&](const isa::UbStreams& streams) {
    return bank_slowdown(streams, std::min(step.repeats, kRepeatsToTry), chip.vector.write_delay);
  };
  for (const isa::UbStream& stream : step.streams) {
    if (stream.block_stride > 1 && slowdown({stream}) > 1) return waste(BlockStride, share, stream.block_stride);
  }
  Waste best = waste(SharedBanks, share, 0);
  double least = slowdown(step.streams) * (1 - kLeastShare);
  for (const int blocks : {kHalfRow, kBlocksPerBankRow, kBlocksPerBankRow + kHalfRow}) {
    for (size_t operand = step.streams.size(); operand-- > 0;) {
      isa::UbStreams moved = step.streams;
      // A tile that is both a source and the result moves as one.
      for (isa::UbStream& stream : moved) stream.first += stream.first == step.streams[operand].first ? blocks : 0;
      if (lands_on_another(moved[operand], step, step.streams[operand])) continue;
      if (const double after = slowdown(moved); after < least) {
        least = after * (1 - kLeastShare);
        best = waste(SharedBanks, share, operand_number(step.streams, operand), blocks);
      }
    }
  }
  return best;
}

// The other classes read or write less than 256 bytes in a full repeat, or have no mask.
bool sweeps_lanes(const isa::VectorStep& step) {
  using enum VectorClass;
  constexpr std::array kClasses = {Binary, Unary, Exp, Divide, Convert, Reduce, MultiplyAdd, Sum, Copy, Narrow};
  return std::ranges::count(kClasses, step.operation) != 0;
}

// It goes by the widest operand, and is unknown for a call that passes over its bytes several times.
std::optional<double> bytes_per_repeat(const isa::Part& part, const isa::VectorWork& work) {
  const auto is_like_first = [&](const isa::VectorStep& step) {
    return sweeps_lanes(step) && step.operation == work.steps.front().operation;
  };
  if (work.inner_barriers > 0 || work.repeats() == 0 || !std::ranges::all_of(work.steps, is_like_first)) return {};
  isa::Bytes written, read;
  for (const isa::Region& region : part.footprint) {
    if (region.role != isa::Role::Operand) return {};
    if (region.access == isa::Access::Read) read = std::max(read, region.bytes());
    if (region.access != isa::Access::Read) written += region.bytes();
  }
  return std::max(written, read).real() / real(work.repeats());
}

Waste waste_in(const isa::VectorWork& work, const isa::Part& part, const ChipSpec& chip) {
  double repeating = 0, in_conflicts = 0, worst_loss = 0;
  const isa::VectorStep* worst = nullptr;
  for (const isa::VectorStep& step : work.steps) {
    const double unhindered = real(step.instructions * step.repeats) *
                              chip.vector.classes[isa::index_of(step.operation)].cycles_per_repeat[step.narrow ? 1 : 0];
    const double loss = unhindered * (bank_slowdown(step.streams, step.repeats, chip.vector.write_delay) - 1);
    repeating += unhindered + loss;
    in_conflicts += loss;
    if (loss > worst_loss) std::tie(worst_loss, worst) = std::pair(loss, &step);
  }
  const double in_all = repeating + ((work.inner_barriers + 1) * chip.vector.drain).real();
  if (const auto bytes = bytes_per_repeat(part, work); bytes && *bytes <= kHalfEmpty * isa::kRepeatBytes) {
    const double in_empty_lanes = repeating * (1 - *bytes / isa::kRepeatBytes);
    // Fuller calls would be fewer, so a lone repeat also wastes its start and its end.
    if (work.repeats() == 1 && 4 * *bytes <= isa::kRepeatBytes)
      return waste(LoneRepeat, 1 - *bytes / isa::kRepeatBytes, static_cast<int64_t>(*bytes));
    if (work.repeats() > 1 && in_empty_lanes >= in_conflicts)
      return waste(HalfEmptyRepeats, in_empty_lanes / in_all, static_cast<int64_t>(*bytes));
  }
  const double share = in_conflicts / in_all;
  return worst != nullptr && share >= kLeastShare ? cause_of_conflicts(*worst, share, chip) : Waste{};
}

Waste waste_in(const isa::MoveWork& work, const isa::Part& part, const ChipSpec& chip) {
  const auto global = std::ranges::find(part.footprint, isa::Space::Gm, &isa::Region::space);
  if (global == part.footprint.end() || global->empty() || global->role == isa::Role::Indexed) return {};
  const isa::Repetition& rows = global->repetitions[0];
  const bool is_one_run = !work.makes_fractals && rows.stride == global->burst;
  const int64_t burst = global->burst * (is_one_run ? rows.count : 1), bursts = global->bytes().count() / burst;
  if (real(burst) > kHalfEmpty * real(chip.l2.request_bytes)) return {};

  const ChipSpec::PathRate& path = chip.paths[isa::index_of(work.path)];
  const double rate = work.makes_fractals ? chip.fractalising_bytes_per_cycle : path.bytes_per_cycle;
  const double needed = global->bytes().real() / rate;
  const double in_sectors = real(bursts * isa::round_up(burst, chip.l2.sector_bytes)) / rate;
  const double in_requests = real(bursts) * chip.l2.latency.real() / path.requests_in_flight;
  const double taken =
      (work.instructions * path.setup).real() + std::max({needed, in_requests, work.makes_fractals ? in_sectors : 0});
  return waste(ShortBursts, 1 - needed / taken, burst, bursts);
}

Waste waste_in(const isa::CubeWork& work, const isa::Part& /*part*/, const ChipSpec& chip) {
  if (work.fractal_products == 0) return {};
  const int64_t depth = 8 * isa::kBlockBytes / element_bits(work.input);
  const double filled =
      real(work.flops) / real(2 * isa::kFractalLines * isa::kFractalLines * depth * work.fractal_products);
  const double multiplying =
      real(work.fractal_products) * chip.cube.cycles_per_fractal[static_cast<size_t>(size_of(work.input) / 2)];
  const double useful = filled * multiplying / (multiplying + chip.cube.issue.real());
  if (useful > kHalfEmpty) return {};
  return waste(SmallProduct, 1 - useful, work.fractal_products, static_cast<int64_t>(100 * filled));
}

Waste waste_in(const isa::ScalarWork& /*work*/, const isa::Part& /*part*/, const ChipSpec& /*chip*/) { return {}; }

}  // namespace

Waste waste_of(const isa::Part& part, const ChipSpec& chip) {
  return std::visit([&](const auto& work) { return waste_in(work, part, chip); }, part.work);
}

}  // namespace ascsim::models
