// vtranspose, and scatter_vnchwconv with its address registers.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <unordered_set>
#include <utility>

#include "ascsim/machine/registers.hpp"
#include "isa/machine/definition.hpp"
#include "isa/machine/pattern.hpp"
#include "isa/machine/reorder/instructions.hpp"

namespace ascsim::isa {
namespace {

constexpr int64_t kListBlocks = int64_t{2} * kAddressesPerRegister, kAddressRegisters = 8;
constexpr int kBlockNumberBits = 16, kBlockNumbersPerWord = 4;

Register word_holding(int64_t which, int64_t entry) {
  const int64_t word = (which * kAddressesPerRegister + entry) / kBlockNumbersPerWord;
  return static_cast<Register>(static_cast<int64_t>(Register::VectorAddresses) + word);
}

BitField field_holding(int64_t entry) {
  return {static_cast<int>(entry % kBlockNumbersPerWord) * kBlockNumberBits, kBlockNumberBits};
}

void require_registers(int64_t first, int64_t count) {
  if (first >= 0 && first + count <= kAddressRegisters) return;
  throw OperandError(OperandError::Kind::Operand, fmt::format("there is no register VA{}", first + count - 1),
                     "name VA0 to VA7; a transposition takes the one that it names and the next");
}

// The 16 blocks, or halves of blocks, on one side of a transposition.
struct BlockList {
  std::array<int64_t, kListBlocks> addresses = {};  // in the first repeat
  int64_t bytes = kBlockBytes;
  int64_t pitch = 0;
  uint8_t tile = 0;

  static BlockList of(Lowering& out, const ListTranspose::Side& side, int64_t element_bytes, int64_t repeats) {
    require_registers(side.first_register, 2);
    BlockList list{.bytes = element_bytes == 1 ? kBlockBytes / 2 : kBlockBytes,
                   .pitch = out.field(side.repeat_stride, 16, "repeat stride") * kBlockBytes,
                   .tile = side.tile};
    const int64_t skipped = (repeats == 1 ? list.pitch : 0) + (side.is_high_half ? list.bytes : 0);
    for (int64_t entry = 0; entry < kListBlocks; ++entry) {
      const uint64_t block = field_holding(entry).of(out[word_holding(side.first_register, entry)]);
      list.addresses[static_cast<size_t>(entry)] = side.origin + static_cast<int64_t>(block) * kBlockBytes + skipped;
    }
    return list;
  }

  static BlockList from(const Address& first) {
    BlockList list;
    int64_t next = first.offset;
    for (int64_t& address : list.addresses) address = std::exchange(next, next + kBlockBytes);
    return list;
  }

  // Of the first `blocks`.
  void add_to(Footprint& footprint, Access access, int64_t blocks, int64_t repeats) const {
    std::vector<Pattern> patterns;
    for (const int64_t address : std::span(addresses).first(static_cast<size_t>(blocks)))
      patterns.push_back({{{.space = Space::Ub, .access = access, .base = address, .burst = bytes, .tile = tile}}});
    fold(patterns, [](const Pattern& a, const Pattern& /*b*/) { return a.footprint[0].repetitions[2].count == 1; });
    for (const Pattern& pattern : patterns) {
      Region& region = footprint.emplace_back(pattern.footprint[0]);
      *std::ranges::find(region.repetitions, 1, &Repetition::count) = {repeats, pitch};
    }
  }
};

// The columns of the 16 rows, one after the other, fill the result's blocks.
template <typename Element, int64_t Cols>
void transpose_repeat(const CoreMemory& memory, const BlockList& dst, const BlockList& source, int64_t repeat) {
  std::array<std::array<Element, Cols>, kListBlocks>
      rows;                                         // NOLINT(cppcoreguidelines-pro-type-member-init): written first
  std::array<Element, Cols * kListBlocks> columns;  // NOLINT(cppcoreguidelines-pro-type-member-init): written first
  for (size_t row = 0; row < rows.size(); ++row)
    std::memcpy(&rows[row], memory.at(Space::Ub, source.addresses[row] + repeat * source.pitch), sizeof rows[row]);
  for (size_t place = 0; place < columns.size(); ++place)
    columns[place] = rows[place % kListBlocks][place / kListBlocks];
  for (size_t block = 0; block < rows.size(); ++block)
    std::memcpy(memory.at(Space::Ub, dst.addresses[block] + repeat * dst.pitch), &columns[block * Cols],
                sizeof rows[0]);
}

bool feeds_later_repeat(const BlockList& dst, const BlockList& source, int64_t meant_blocks, int64_t repeats) {
  std::unordered_set<int64_t> written;
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    for (const int64_t address : std::span(source.addresses).first(static_cast<size_t>(meant_blocks))) {
      if (written.contains(address + repeat * source.pitch)) return true;
    }
    for (const int64_t address : dst.addresses) written.insert(address + repeat * dst.pitch);
  }
  return false;
}

// On a board the vector unit loads the register. Here the footprint of a transposition is known when it is issued, so
// the scalar unit waits for the vector pipe and reads the table itself.
void load_addresses(Lowering& out, const AddressListLoad& load) {
  constexpr int kIdThatKernelsLeaveFree = 7;
  out.hand_over(Pipe::Vector, Pipe::Scalar, kIdThatKernelsLeaveFree);
  AddressListWrite write{load.which};
  Address entry = load.table;
  for (uint32_t& address : write.addresses)
    address = static_cast<uint32_t>(out.read(std::exchange(entry, entry + sizeof(uint64_t)), sizeof(uint64_t)));
  emit(out, write);
}

}  // namespace

void emit(Lowering& out, const AddressListWrite& write) {
  require_registers(write.which, 1);
  uint64_t word = 0;
  for (int64_t entry = 0; entry < kAddressesPerRegister; ++entry) {
    const int64_t address = write.addresses[entry];
    if (address % kBlockBytes != 0) {
      out.report(Problem::Kind::Harmful,
                 "puts an address that is not a multiple of 32 into a register of block numbers, which drops the rest",
                 "align each address to 32 bytes");
    }
    word |= field_holding(entry).holding(
        static_cast<uint64_t>(out.field(address / kBlockBytes, kBlockNumberBits, "block number")));
    if ((entry + 1) % kBlockNumbersPerWord == 0) out.write(word_holding(write.which, entry), std::exchange(word, 0));
  }
}

void emit(Lowering& out, const SquareTranspose& transpose) {
  out.add("vtranspose",
          {Pipe::Vector,
           {run_at(transpose.dst, Access::Write, kFractalBytes), run_at(transpose.source, Access::Read, kFractalBytes)},
           work_of(out, VectorClass::Transpose, 2, 1)},
          [dst = BlockList::from(transpose.dst), source = BlockList::from(transpose.source)](const CoreMemory& memory) {
            transpose_repeat<uint16_t, 16>(memory, dst, source, 0);
          });
}

void emit(Lowering& out, const ListTranspose& transpose) {
  const int64_t size = transpose.element_bytes, repeats = out.field(transpose.repeats, 8, "repeat count");
  const BlockList dst = BlockList::of(out, transpose.dst, size, repeats);
  const BlockList source = BlockList::of(out, transpose.source, size, repeats);
  if (feeds_later_repeat(dst, source, transpose.meant_blocks, repeats)) {
    out.report(Problem::Kind::Harmful,
               "transposes into blocks that a later repeat reads; what a board then computes is undefined",
               "give the result bytes of its own");
  }

  Plan plan{Pipe::Vector, {}, work_of(out, VectorClass::Transpose, size, repeats)};
  dst.add_to(plan.footprint, Access::Write, kListBlocks, repeats);
  source.add_to(plan.footprint, Access::Read, transpose.meant_blocks, repeats);
  if (transpose.meant_blocks < kListBlocks) {
    plan.footprint.push_back({.space = Space::Ub,
                              .base = source.addresses.back(),
                              .burst = source.bytes,
                              .repetitions = {Repetition{repeats, source.pitch}},
                              .role = Role::PastTile});
  }
  const auto compute = size == 1   ? transpose_repeat<uint8_t, 16>
                       : size == 2 ? transpose_repeat<uint16_t, 16>
                                   : transpose_repeat<uint32_t, 8>;
  out.add(lasting(fmt::format("scatter_vnchwconv_b{}", 8 * size)), std::move(plan), [=](const CoreMemory& memory) {
    for (int64_t repeat = 0; repeat < repeats; ++repeat) compute(memory, dst, source, repeat);
  });
}

namespace ops {
const DefinitionOf<SquareTranspose> square_transpose = define_intrinsic<SquareTranspose>();
const DefinitionOf<ListTranspose> list_transpose = define_intrinsic<ListTranspose>();
const DefinitionOf<AddressListWrite> address_list_write =
    define<AddressListWrite>("set_va_reg_sb", [](Lowering& out, const AddressListWrite& write) { emit(out, write); });
const DefinitionOf<AddressListLoad> address_list_load = define<AddressListLoad>("vld_va_reg", load_addresses);
}  // namespace ops

}  // namespace ascsim::isa
