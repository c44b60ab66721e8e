#include "isa/machine/vector/sweep.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_set>
#include <utility>

#include "isa/machine/pattern.hpp"

namespace ascsim::isa {
namespace {

template <typename Runs>
void append(Runs& runs, Run next) {
  if (!runs.empty() && runs.back().first + runs.back().count == next.first) {
    runs.back().count += next.count;
  } else {
    runs.push_back(next);
  }
}

// Most runs are one block, which the compiler then copies without a call.
void copy_run(std::byte* to, const std::byte* from, int64_t bytes) {
  if (bytes == kBlockBytes) {
    std::memcpy(to, from, kBlockBytes);
  } else {
    std::memcpy(to, from, static_cast<size_t>(bytes));
  }
}

// One burst where the repetitions leave no gap, so that the checks have less to go through.
Region tidied(Region region) {
  auto& steps = region.repetitions;
  for (size_t left = steps.size(); left > 0; --left) {
    if (steps[0].stride == region.burst) region.burst *= std::exchange(steps[0].count, 1);
    if (steps[0].stride != 0 && steps[0].count != 1) break;
    std::shift_left(steps.begin(), steps.end(), 1);
    steps.back() = {};
  }
  for (Repetition& step : steps) {
    if (step.count == 1 || step.stride == 0) step = {};
  }
  return region;
}

}  // namespace

Sweep Sweep::whole(int64_t repeats, int64_t lanes_of_repeat) {
  Sweep sweep{repeats};
  if (repeats > 0) sweep.stretches.push_back({0, repeats, {{0, lanes_of_repeat}}, lanes_of_repeat});
  return sweep;
}

Sweep Sweep::masked(Lowering& out, int64_t repeats, int64_t lanes_of_repeat) {
  const VectorMask mask = out.mask_for(lanes_of_repeat);
  if (mask.counts) {
    const int64_t count = static_cast<uint32_t>(mask.low), rest = count % lanes_of_repeat;
    Sweep sweep = whole(count / lanes_of_repeat, lanes_of_repeat);
    if (rest > 0) sweep.stretches.push_back({sweep.repeats++, 1, {{0, rest}}, rest});
    return sweep;
  }
  Stretch stretch{0, out.field(repeats, 8, "repeat count"), {}, 0};
  for (int64_t lane = 0; lane < lanes_of_repeat; ++lane) {
    if (((lane < 64 ? mask.low : mask.high) >> lane % 64 & 1) == 0) continue;
    append(stretch.runs, {lane, 1});
    ++stretch.lanes;
  }
  Sweep sweep{stretch.repeats};
  if (stretch.repeats > 0 && stretch.lanes > 0) sweep.stretches.push_back(std::move(stretch));
  return sweep;
}

Stream::Stream(const Sweep& sweep, const VectorOperand& operand, DType type) : operand_(operand), type_(type) {
  const int64_t bits = element_bits(type);
  for (const Stretch& stretch : sweep.stretches) {
    Runs& runs = bytes_.emplace_back();
    for (const auto [first_lane, lanes] : stretch.runs) {
      if (first_lane * bits % 8 != 0 || lanes * bits % 8 != 0) {
        throw OperandError(OperandError::Kind::Operand, "the mask splits a byte of 4-bit elements",
                           "let the mask take or leave both elements of each byte");
      }
      const int64_t end = (first_lane + lanes) * bits / 8;
      for (int64_t byte = first_lane * bits / 8, next = 0; byte < end; byte = next) {
        next = std::min(end, round_up(byte + 1, kBlockBytes));
        append(runs, {byte / kBlockBytes * operand.block_stride * kBlockBytes + byte % kBlockBytes, next - byte});
      }
    }
  }
}

void Stream::add_to(Footprint& footprint, const Sweep& sweep, Access access) const {
  // The address itself is what must be aligned, wherever the first lane lies.
  if (sweep.stretches.empty()) return footprint.push_back(run_at(operand_.address, access, 0));
  if (operand_.address.offset % kBlockBytes != 0) return footprint.push_back(run_at(operand_.address, access, 1));

  const int64_t pitch = operand_.repeat_stride * kBlockBytes;
  const size_t known = footprint.size();
  for (size_t number = 0; number < bytes_.size(); ++number) {
    const Stretch& stretch = sweep.stretches[number];
    std::vector<Pattern> patterns;
    for (const auto [first, count] : bytes_[number]) {
      patterns.push_back({{run_at(operand_.address + stretch.first_repeat * pitch + first, access, count)}});
      patterns.back().footprint[0].alignment = 1;
    }
    fold(patterns, [](const Pattern& a, const Pattern& /*b*/) { return a.footprint[0].repetitions[2].count == 1; });
    for (Pattern& pattern : patterns) {
      Region region = pattern.footprint[0];
      *std::ranges::find(region.repetitions, 1, &Repetition::count) = {stretch.repeats, pitch};
      region = tidied(region);
      region.type = type_;
      Region* last = footprint.size() > known ? &footprint.back() : nullptr;
      const bool goes_on = last != nullptr && last->base + last->burst == region.base &&
                           last->bytes().count() == last->burst && region.bytes().count() == region.burst;
      if (goes_on) {
        last->burst += region.burst;
      } else {
        footprint.push_back(region);
      }
    }
  }
}

UbStream Stream::banks() const {
  return {static_cast<int32_t>(operand_.address.offset / kBlockBytes), static_cast<int32_t>(operand_.block_stride),
          static_cast<int32_t>(operand_.repeat_stride)};
}

template <typename Visit>
void Stream::for_each_run(const Batch& batch, Visit visit) const {
  for (int64_t repeat = batch.first_repeat; repeat < batch.first_repeat + batch.repeats; ++repeat) {
    for (const auto [first, count] : bytes_[batch.stretch_number])
      visit(repeat * operand_.repeat_stride * kBlockBytes + first, count);
  }
}

std::byte* Stream::in_place(const CoreMemory& memory, const Batch& batch) const {
  const Runs& runs = bytes_[batch.stretch_number];
  const int64_t pitch = operand_.repeat_stride * kBlockBytes;
  if (runs.size() != 1 || (batch.repeats > 1 && runs[0].count != pitch)) return nullptr;
  return memory.at(operand_.address) + batch.first_repeat * pitch + runs[0].first;
}

const std::byte* Stream::read(const CoreMemory& memory, const Batch& batch, Buffer& buffer) const {
  if (const std::byte* lanes = in_place(memory, batch)) return lanes;
  const std::byte* from = memory.at(operand_.address);
  std::byte* to = buffer.data();
  for_each_run(batch, [&](int64_t offset, int64_t bytes) {
    copy_run(to, from + offset, bytes);
    to += bytes;
  });
  return buffer.data();
}

void Stream::write(const CoreMemory& memory, const Batch& batch, const std::byte* packed) const {
  std::byte* to = memory.at(operand_.address);
  for_each_run(batch, [&](int64_t offset, int64_t bytes) {
    copy_run(to + offset, packed, bytes);
    packed += bytes;
  });
}

Region::Extent Stream::extent(const Sweep& sweep) const {
  int64_t end = 0;
  for (size_t number = 0; number < bytes_.size(); ++number) {
    const Stretch& stretch = sweep.stretches[number];
    const int64_t last_start = (stretch.first_repeat + stretch.repeats - 1) * operand_.repeat_stride * kBlockBytes;
    for (const auto [first, count] : bytes_[number]) end = std::max(end, last_start + first + count);
  }
  return {operand_.address.offset, operand_.address.offset + end};
}

bool Stream::feeds_later_repeat(const Stream& source, const Sweep& sweep) const {
  constexpr int64_t kMoreRepeatsThanUbHolds = 1 << 14;
  if (sweep.repeats > kMoreRepeatsThanUbHolds) return true;
  std::unordered_set<int64_t> written;
  bool feeds = false;
  const auto for_each_block = [](const Stream& stream, const Batch& batch, auto visit) {
    stream.for_each_run(batch, [&](int64_t offset, int64_t bytes) {
      const int64_t first = stream.operand_.address.offset + offset;
      for (int64_t block = first / kBlockBytes; block * kBlockBytes < first + bytes; ++block) visit(block);
    });
  };
  for_each_batch(sweep, true, [&](const Batch& batch) {
    for_each_block(source, batch, [&](int64_t block) { feeds = feeds || written.contains(block); });
    for_each_block(*this, batch, [&](int64_t block) { written.insert(block); });
  });
  return feeds;
}

bool Stream::disturbs(const Stream& source, const Sweep& sweep, Lowering& out) const {
  const Region::Extent own = extent(sweep), theirs = source.extent(sweep);
  if (own.end <= theirs.first || theirs.end <= own.first) return false;

  const VectorOperand &to = operand_, &from = source.operand_;
  const bool coincide = to.address.offset == from.address.offset && to.block_stride == from.block_stride &&
                        to.repeat_stride == from.repeat_stride && own.end == theirs.end;
  if (coincide &&
      (sweep.repeats == 1 || bytes_[0].back().first + bytes_[0].back().count <= to.repeat_stride * kBlockBytes))
    return false;
  // What a tile call does within one of its tiles is the library's own choice.
  const bool is_meant =
      (coincide && to.repeat_stride == 0) || (to.address.tile != 0 && to.address.tile == from.address.tile);
  if (!is_meant && feeds_later_repeat(source, sweep)) {
    out.report(Problem::Kind::Harmful,
               "has a result that overlaps a source, so that one repeat reads what an earlier one writes; what a "
               "board then computes is undefined",
               "give the result bytes of its own, or exactly those of the source");
  }
  return true;
}

VectorOperand within_fields(Lowering& out, VectorOperand operand, int block_stride_bits, int repeat_stride_bits) {
  operand.block_stride = out.field(operand.block_stride, block_stride_bits, "block stride");
  operand.repeat_stride = out.field(operand.repeat_stride, repeat_stride_bits, "repeat stride");
  return operand;
}

}  // namespace ascsim::isa
