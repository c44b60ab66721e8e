// The load of MX scales from L1 into the buffers beside L0A and L0B.
#include <cstring>

#include "isa/machine/cube/instructions.hpp"
#include "isa/machine/rows.hpp"

namespace ascsim::isa {

void emit(Lowering& out, const ScaleLoad& load) {
  const int64_t bands = out.field(load.bands, 8, "number of bands");
  const int64_t bytes = out.field(load.pairs, 8, "number of pairs") * kScaleFractalBytes;
  if (bands == 0 || bytes == 0) return;
  const int64_t from_pitch = out.field(load.from_stride, 16, "source stride") * kScaleFractalBytes;
  const int64_t to_pitch = out.field(load.to_stride, 16, "destination stride") * kScaleFractalBytes;
  const Address from = load.from + (out.field(load.first_band, 16, "first band") * from_pitch +
                                    out.field(load.first_pair, 16, "first pair") * kScaleFractalBytes);
  out.add(load.to.space == Space::LeftScales ? "load_cbuf_to_ca_mx" : "load_cbuf_to_cb_mx",
          {Pipe::Mte1,
           {rows_at(load.to, Access::Write, bytes, {bands, to_pitch}),
            rows_at(from, Access::Read, bytes, {bands, from_pitch})},
           MoveWork{Path::L1ToScales, 1, Bytes(bands * bytes)}},
          [=, to = load.to](const CoreMemory& memory) {
            for (int64_t band = 0; band < bands; ++band)
              std::memcpy(memory.at(to + band * to_pitch), memory.at(from + band * from_pitch),
                          static_cast<size_t>(bytes));
          });
}

namespace ops {
const DefinitionOf<ScaleLoad> scale_load = define_intrinsic<ScaleLoad>();
}  // namespace ops

}  // namespace ascsim::isa
