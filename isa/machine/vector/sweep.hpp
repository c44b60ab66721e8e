// What the vector instructions of A2/A3 share: the lanes that repeats and the mask select, and where an operand keeps
// them.
#pragma once

#include "ascsim/machine/vector.hpp"
#include "isa/machine/lowering.hpp"

namespace ascsim::isa {

inline constexpr int64_t kBlocksPerRepeat = kRepeatBytes / kBlockBytes;
inline constexpr int64_t kMostRepeats = 255;

constexpr int64_t lanes_per_repeat(DType widest) { return kRepeatBytes / size_of(widest); }

// Things that follow each other: lanes of a repeat, or bytes.
struct Run {
  int64_t first;
  int64_t count;
};

// Repeats in which the same lanes take part.
struct Stretch {
  int64_t first_repeat;
  int64_t repeats;
  std::vector<Run> runs;
  int64_t lanes;  // in all the runs
};

struct Sweep {
  int64_t repeats = 0;
  boost::container::static_vector<Stretch, 2> stretches;  // in count mode, the last repeat may be short

  // By the core's mask. `repeats` is the instruction's field, which count mode ignores.
  static Sweep masked(Lowering& out, int64_t repeats, int64_t lanes_of_repeat);
  static Sweep whole(int64_t repeats, int64_t lanes_of_repeat);

  VectorStep step(VectorClass operation, DType widest) const { return {operation, size_of(widest) <= 2, 1, repeats}; }
};

// Some repeats of one stretch, which are computed together.
struct Batch {
  static constexpr int64_t kMostRepeats = 16;
  static constexpr int64_t kMostLanes = kMostRepeats * kRepeatBytes;

  const Stretch& stretch;
  size_t stretch_number;
  int64_t first_repeat;
  int64_t repeats;

  int64_t lanes() const { return repeats * stretch.lanes; }
};

// `one_by_one` is for an instruction whose repeats may read what earlier ones wrote.
template <typename Visit>
void for_each_batch(const Sweep& sweep, bool one_by_one, Visit visit) {
  const int64_t most = one_by_one ? 1 : Batch::kMostRepeats;
  for (size_t number = 0; number < sweep.stretches.size(); ++number) {
    const Stretch& stretch = sweep.stretches[number];
    for (int64_t done = 0; done < stretch.repeats; done += most)
      visit(Batch{stretch, number, stretch.first_repeat + done, std::min(most, stretch.repeats - done)});
  }
}

// The lanes of one operand under a sweep.
class Stream {
 public:
  using Buffer = std::array<std::byte, Batch::kMostRepeats * kRepeatBytes>;

  Stream() = default;
  Stream(const Sweep& sweep, const VectorOperand& operand, DType type);

  // Exactly the bytes of the lanes. An operand without any still has its address checked.
  void add_to(Footprint& footprint, const Sweep& sweep, Access access) const;
  UbStream banks() const;

  // Where the batch's lanes lie, if they follow each other in UB; else null.
  std::byte* in_place(const CoreMemory& memory, const Batch& batch) const;
  // The batch's lanes, packed: in UB itself, or else in `buffer`.
  const std::byte* read(const CoreMemory& memory, const Batch& batch, Buffer& buffer) const;
  void write(const CoreMemory& memory, const Batch& batch, const std::byte* packed) const;

  // For a result: whether the repeats must be computed one by one. If one would read from `source` what an earlier one
  // wrote, other than to go on with a sum in place, that is reported.
  bool disturbs(const Stream& source, const Sweep& sweep, Lowering& out) const;

 private:
  using Runs = std::vector<Run>;

  Region::Extent extent(const Sweep& sweep) const;
  bool feeds_later_repeat(const Stream& source, const Sweep& sweep) const;
  template <typename Visit>
  void for_each_run(const Batch& batch, Visit visit) const;

  VectorOperand operand_;
  DType type_ = DType::U8;
  boost::container::static_vector<Runs, 2> bytes_;  // of a repeat of each stretch, from the repeat's start
};

// The operand as a board sees it, whose strides have so many bits.
VectorOperand within_fields(Lowering& out, VectorOperand operand, int block_stride_bits, int repeat_stride_bits);

}  // namespace ascsim::isa
