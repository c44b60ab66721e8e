#include "pto/instructions/histogram.hpp"

#include <numeric>

#include "isa/pto/elementwise/whole_tiles.hpp"

namespace ascsim::isa {
namespace {

constexpr int64_t kBins = 256;

void count_bytes(const ByteCount& call, const Rectangle& part, const CoreMemory& memory) {
  const int64_t size = size_of(call.src.type);
  for (int64_t row = 0; row < part.rows; ++row) {
    std::array<uint32_t, kBins> counts = {};
    for (int64_t col = 0; col < part.cols; ++col) {
      const std::byte* bytes = element(memory, call.src, row, col);
      bool matches = true;
      for (int64_t place = call.place + 1; place < size; ++place)
        matches = matches && bytes[place] == *element(memory, call.filter, size == 2 ? row : size - 1 - place, 0);
      counts[std::to_integer<size_t>(bytes[call.place])] += matches ? 1 : 0;
    }
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    copy_bytes(reinterpret_cast<const std::byte*>(counts.data()), element(memory, call.dst, row, 0), sizeof counts);
  }
}

void lower(Lowering& out, const ByteCount& call) {
  // Each half of the bins keeps the unit busy for 8 cycles with 256 bytes.
  constexpr int64_t kPasses = 16;
  const Rectangle part = valid_part(call.src);
  const int64_t size = size_of(call.src.type), higher = size - 1 - call.place;
  VectorFunction function{
      {region_of_rows(call.dst, Access::Write, {part.rows, kBins}), region_of_rows(call.src, Access::Read, part)},
      {{VectorClass::Unary, true, part.rows, kPasses * ceil_div(part.cols, lanes_per_repeat(DType::U8))}},
      [=](const CoreMemory& memory) { count_bytes(call, part, memory); }};
  if (higher > 0)
    function.footprint.push_back(region_of(call.filter, Access::Read, {size == 2 ? part.rows : higher, 1}));
  emit(out, std::move(function));
}

}  // namespace

namespace ops {
const DefinitionOf<ByteCount> thistogram = define<ByteCount>(signatures::thistogram, lower);
}  // namespace ops

}  // namespace ascsim::isa
