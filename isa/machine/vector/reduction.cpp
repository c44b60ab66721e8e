// Sums and extremes of pairs, blocks and repeats.
#include "isa/machine/vector/reduction.hpp"

#include <cmath>
#include <cstring>

#include "ascsim/machine/registers.hpp"
#include "isa/machine/definition.hpp"
#include "isa/machine/scalar/access.hpp"

namespace ascsim::isa {
namespace {

using Group = VectorReduction::Group;
using Result = VectorReduction::Result;

constexpr int64_t kRegisterBytes = sizeof(uint64_t);

class Reducer {
 public:
  Reducer(Lowering& out, const VectorReduction& reduction)
      : reduction_(reduction),
        size_(size_of(reduction.type)),
        lanes_(lanes_per_repeat(reduction.type)),
        group_(std::array{int64_t{2}, kBlockBytes / size_, lanes_}[index_of(reduction.group)]),
        result_bytes_(reduction.result == Result::Index  ? int64_t{sizeof(uint32_t)}
                      : reduction.result < Result::Value ? 2 * size_
                                                         : size_),
        pitch_(out.field(reduction.dst_stride, 16, "repeat stride") * result_bytes_ * lanes_ / group_),
        sweep_(Sweep::masked(out, reduction.repeats, lanes_)),
        source_(sweep_, within_fields(out, reduction.source, 16, 16), reduction.type),
        saturates_(reduction.type == DType::F16 && out[control::kKeepsInfinities] == 0),
        notes_extreme_(reduction.group == Group::Repeat && !sums() && out[control::kMaskCounts] == 0) {
    for (const Stretch& stretch : sweep_.stretches) {
      std::vector<Run>& groups = groups_.emplace_back();
      for (const auto [first, count] : stretch.runs) {
        if (groups.empty() || groups.back().first + groups.back().count < first / group_)
          groups.push_back({first / group_, 0});
        groups.back().count = ceil_div(first + count, group_) - groups.back().first;
      }
    }
  }

  Plan plan() const {
    const VectorClass of_repeat = reduction_.opcode == VectorOpcode::Add ? VectorClass::Sum : VectorClass::Reduce;
    const VectorClass rate =
        std::array{VectorClass::Unary, VectorClass::BlockReduce, of_repeat}[index_of(reduction_.group)];
    Plan plan{Pipe::Vector, {}, VectorWork{{sweep_.step(rate, reduction_.type)}}};
    if (reduction_.result == Result::Total) {
      plan.footprint.push_back(run_at(results::kSum, Access::Write, kRegisterBytes));
      plan.footprint.back().type = reduction_.type;
    } else {
      add_results(plan.footprint);
    }
    if (notes_extreme_ && !groups_.empty())
      plan.footprint.push_back(run_at(results::kExtreme, Access::Write, kRegisterBytes));
    source_.add_to(plan.footprint, sweep_, Access::Read);
    return plan;
  }

  // Whether a repeat writes to a block from which a later one reads.
  bool feeds_later_repeat() const {
    const VectorOperand& source = reduction_.source;
    if (groups_.empty() || reduction_.result == Result::Total || sweep_.repeats > kUbBytesOnA2A3) return false;
    const auto lanes_up_to_last = [](const Stretch& stretch) {
      return stretch.runs.back().first + stretch.runs.back().count;
    };
    const int64_t written_bytes = ceil_div(lanes_up_to_last(sweep_.stretches.front()), group_) * result_bytes_;
    const int64_t source_pitch = source.repeat_stride * kBlockBytes;
    for (const Stretch& stretch : sweep_.stretches) {
      const int64_t end = stretch.first_repeat + stretch.repeats;
      for (int64_t writer = 0; writer + 1 < end; ++writer) {
        const int64_t reader = std::max(writer + 1, stretch.first_repeat);
        Region later = run_at(source.address + reader * source_pitch, Access::Read, kBlockBytes);
        later.repetitions[0] = {ceil_div(lanes_up_to_last(stretch) * size_, kBlockBytes),
                                source.block_stride * kBlockBytes};
        later.repetitions[1] = {end - reader, source_pitch};
        if (later.overlaps(run_at(reduction_.dst + writer * pitch_, Access::Write, written_bytes))) return true;
      }
    }
    return false;
  }

  void compute(const CoreMemory& memory, bool one_by_one) const {
    with_lane_type(reduction_.type, [&]<typename Lane>(Lane) {
      Running<Lane> running;
      for_each_batch(sweep_, one_by_one, [&](const Batch& batch) { reduce(memory, batch, running); });
      const bool has_extreme = notes_extreme_ && !groups_.empty();
      if (reduction_.result != Result::Total && !has_extreme) return;
      std::byte* word = memory.at(has_extreme ? results::kExtreme : results::kSum);
      const uint64_t place = running.place << 32;
      std::memcpy(word, &place, sizeof place);
      write_lanes(reduction_.type, std::span(&running.value, 1), word);
    });
  }

 private:
  // The total, or the extreme, of the repeats so far.
  template <typename Lane>
  struct Running {
    Lane value = 0;
    uint64_t place = 0;
  };

  bool sums() const { return reduction_.opcode == VectorOpcode::Add; }

  void add_results(Footprint& footprint) const {
    Region start = run_at(reduction_.dst, Access::Write, groups_.empty() ? 0 : 1);
    start.alignment = std::min(result_bytes_ * lanes_ / group_, kBlockBytes);
    if (groups_.empty() || start.base % start.alignment != 0) return footprint.push_back(start);
    for (size_t number = 0; number < groups_.size(); ++number) {
      const Stretch& stretch = sweep_.stretches[number];
      for (const auto [first, count] : groups_[number]) {
        Region& region =
            footprint.emplace_back(run_at(reduction_.dst + stretch.first_repeat * pitch_ + first * result_bytes_,
                                          Access::Write, count * result_bytes_));
        region.alignment = 1;
        if (pitch_ == region.burst) {
          region.burst *= stretch.repeats;
        } else if (pitch_ != 0 && stretch.repeats > 1) {
          region.repetitions[0] = {stretch.repeats, pitch_};
        }
      }
    }
  }

  // Each step of a sum is rounded to the element type.
  template <typename Lane>
  void settle(std::span<Lane> values, Stream::Buffer& buffer) const {
    if (!sums() || reduction_.type == DType::F32) return;
    constexpr Lane kLargestHalf = 65504;
    for (Lane& value : values.first(saturates_ ? values.size() : 0))
      value = std::isnan(value) ? 0 : std::clamp(value, -kLargestHalf, kLargestHalf);
    write_lanes(reduction_.type, values, buffer.data());
    read_lanes(reduction_.type, buffer.data(), values);
  }

  // Whole repeats, in which the lanes that are masked out change no result.
  template <typename Lane>
  const Lane* load(const std::byte* packed, const Batch& batch, std::span<Lane> lanes) const {
    if (batch.stretch.lanes == lanes_) {
      if (reduction_.type == DType::F32) return reinterpret_cast<const Lane*>(packed);
      read_lanes(reduction_.type, packed, lanes);
      return lanes.data();
    }
    std::ranges::fill(lanes, identity_of<Lane>(binary_of(reduction_.opcode)));
    for (int64_t repeat = 0; repeat < batch.repeats; ++repeat) {
      for (const auto [first, count] : batch.stretch.runs) {
        read_lanes(reduction_.type, packed, std::span(&lanes[repeat * lanes_ + first], count));
        packed += count * size_;
      }
    }
    return lanes.data();
  }

  template <typename Lane>
  uint32_t place_of(Lane extreme, const Lane* repeat, const Stretch& stretch) const {
    for (const auto [first, count] : stretch.runs) {
      for (int64_t lane = first; lane < first + count; ++lane) {
        if (repeat[lane] == extreme || std::isnan(repeat[lane])) return static_cast<uint32_t>(lane);
      }
    }
    return 0;
  }

  // NOLINTBEGIN(cppcoreguidelines-pro-type-member-init): the buffers are written first
  template <typename Lane>
  void reduce(const CoreMemory& memory, const Batch& batch, Running<Lane>& running) const {
    alignas(64) Stream::Buffer packed, values;
    alignas(64) std::array<Lane, Batch::kMostLanes> loaded, folded;
    std::array<uint32_t, Batch::kMostRepeats> places;
    const Binary operation = binary_of(reduction_.opcode);
    auto count = static_cast<size_t>(batch.repeats * lanes_);
    const Lane* lanes = load(source_.read(memory, batch, packed), batch, std::span(loaded.data(), count));
    for (int64_t left = group_; left > 1; left /= 2) {
      fold_pairs(operation, left == group_ ? lanes : folded.data(), std::span(folded.data(), count /= 2));
      settle(std::span(folded.data(), count), values);
    }

    const bool has_index = reduction_.result != Result::Value && !sums();
    for (int64_t repeat = 0; reduction_.group == Group::Repeat && repeat < batch.repeats; ++repeat) {
      const int64_t number = batch.first_repeat + repeat;
      const bool leads = notes_extreme_ && (number == 0 || displaces(operation, folded[repeat], running.value));
      if (has_index || leads) places[repeat] = place_of(folded[repeat], lanes + repeat * lanes_, batch.stretch);
      if (leads) running = {folded[repeat], static_cast<uint64_t>(number * lanes_ + places[repeat])};
      if (reduction_.result == Result::Total) settle(std::span(&(running.value += folded[repeat]), 1), values);
    }
    if (reduction_.result == Result::Total) return;
    write_lanes(reduction_.type, std::span(folded.data(), count), values.data());
    store(memory, batch, values.data(), places.data());
  }
  // NOLINTEND(cppcoreguidelines-pro-type-member-init)

  void store(const CoreMemory& memory, const Batch& batch, const std::byte* values, const uint32_t* places) const {
    const Result result = reduction_.result;
    const int64_t repeat_bytes = lanes_ / group_ * size_;
    std::byte* to = memory.at(reduction_.dst) + batch.first_repeat * pitch_;
    if (result == Result::Value && pitch_ == repeat_bytes && batch.stretch.lanes == lanes_)
      return copy_bytes(values, to, batch.repeats * pitch_);
    for (int64_t repeat = 0; repeat < batch.repeats; ++repeat, to += pitch_, values += repeat_bytes) {
      if (result == Result::Value) {
        for (const auto [first, count] : groups_[batch.stretch_number])
          copy_bytes(values + first * size_, to + first * size_, count * size_);
      } else if (result == Result::Index) {
        std::memcpy(to, places + repeat, sizeof *places);
      } else {
        std::memcpy(to + (result == Result::ValueAndIndex ? 0 : size_), values, size_);
        std::memcpy(to + (result == Result::ValueAndIndex ? size_ : 0), places + repeat, size_);
      }
    }
  }

  VectorReduction reduction_;
  int64_t size_, lanes_, group_, result_bytes_, pitch_;
  Sweep sweep_;
  Stream source_;
  bool saturates_, notes_extreme_;
  boost::container::static_vector<std::vector<Run>, 2> groups_;  // those with a lane, in each stretch
};

void read_result(Lowering& out, const ElementAccess& access) { emit(out, access); }

}  // namespace

void emit(Lowering& out, const VectorReduction& reduction) {
  constexpr std::string_view kNames[3][3] = {{"vcpadd"}, {"vcgadd", "vcgmax", "vcgmin"}, {"vcadd", "vcmax", "vcmin"}};
  const size_t kind = reduction.opcode == VectorOpcode::Add ? 0 : reduction.opcode == VectorOpcode::Max ? 1 : 2;
  const Reducer reducer(out, reduction);
  const bool feeds = reducer.feeds_later_repeat();
  if (feeds) {
    out.report(Problem::Kind::Harmful,
               "writes results where a later repeat still has to read its source; what a board then computes is "
               "undefined",
               "give the result bytes of its own");
  }
  out.add(kNames[index_of(reduction.group)][kind], reducer.plan(),
          [reducer, feeds](const CoreMemory& memory) { reducer.compute(memory, feeds); });
}

namespace ops {
const DefinitionOf<VectorReduction> vector_reduction = define_intrinsic<VectorReduction>();
const DefinitionOf<ElementAccess> get_acc_val = define<ElementAccess>("get_acc_val", read_result);
const DefinitionOf<ElementAccess> get_max_min_cnt = define<ElementAccess>("get_max_min_cnt", read_result);
}  // namespace ops

}  // namespace ascsim::isa
