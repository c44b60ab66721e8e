#include "pto/instructions/interleave.hpp"

#include "isa/pto/elementwise/whole_tiles.hpp"

namespace ascsim::isa {
namespace {

enum class Way : uint8_t { Zip, Unzip };

// `part` is that of each result. A single source holds both halves of the stream.
void shuffle_rows(const Interleaving& call, Way way, const Rectangle& part, const CoreMemory& memory) {
  const int64_t size = size_of(call.first_dst.type), half = part.cols * size;
  auto stream = make_lanes<std::byte>(2 * half);
  for (int64_t row = 0; row < part.rows; ++row) {
    const std::byte* first = element(memory, call.first_src, row, 0);
    copy_bytes(first, stream.data(), half);
    copy_bytes(call.second_src.is_absent() ? first + half : element(memory, call.second_src, row, 0),
               stream.data() + half, half);
    const std::array results = {element(memory, call.first_dst, row, 0), element(memory, call.second_dst, row, 0)};
    for (int64_t to = 0; to < 2 * part.cols; ++to) {
      const int64_t result = to / part.cols, col = to % part.cols;
      const int64_t from =
          way == Way::Zip ? col % 2 * part.cols + result * (part.cols / 2) + col / 2 : 2 * col + result;
      copy_bytes(stream.data() + from * size, results[static_cast<size_t>(result)] + col * size, size);
    }
  }
}

DefinitionOf<Interleaving> interleaving(const Signature& signature, Way way) {
  return define<Interleaving>(signature, [way](Lowering& out, const Interleaving& call) {
    const DType type = call.first_dst.type;
    const Rectangle read = valid_part(call.second_src.is_absent() ? call.first_src : call.first_dst);
    if (way == Way::Unzip && read.cols % 2 != 0)
      throw OperandError(OperandError::Kind::Operand, "it takes an even number of columns",
                         "give its tiles an even valid width");
    const Rectangle part{read.rows, call.second_src.is_absent() ? read.cols / 2 : read.cols};
    VectorFunction function{
        {region_of_rows(call.first_dst, Access::Write, part), region_of_rows(call.second_dst, Access::Write, part),
         region_of_rows(call.first_src, Access::Read, read)},
        {{VectorClass::Binary, size_of(type) <= 2, part.rows, 2 * ceil_div(part.cols, lanes_per_repeat(type))}},
        [=](const CoreMemory& memory) { shuffle_rows(call, way, part, memory); }};
    if (!call.second_src.is_absent()) function.footprint.push_back(region_of_rows(call.second_src, Access::Read, read));
    emit(out, std::move(function));
  });
}

}  // namespace

namespace ops {
const DefinitionOf<Interleaving> tinterleave = interleaving(signatures::tinterleave, Way::Zip);
const DefinitionOf<Interleaving> tdeinterleave = interleaving(signatures::tdeinterleave, Way::Unzip);
}  // namespace ops

}  // namespace ascsim::isa
