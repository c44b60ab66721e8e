// From L1 into the bias table and the FixPipe buffer.
#include "isa/machine/cube/instructions.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/machine/values/rounding.hpp"

namespace ascsim::isa {

void emit(Lowering& out, const TableLoad& load) {
  const bool is_bias = load.to.space == Space::Bias;
  const int64_t unit = table_load_unit(load.to.space, out.architecture());
  const int64_t bursts = out.field(load.bursts, 12, "burst count");
  const int64_t length = out.field(load.length, 16, "burst length") * unit;
  Region read = run_at(load.from, Access::Read, length);
  Region written = run_at(load.to, Access::Write, load.widened == DType::F32 ? length : 2 * length);
  const int64_t from_pitch = read.burst + out.field(load.from_gap, 16, "source gap") * kBlockBytes;
  const int64_t to_pitch = written.burst + out.field(load.to_gap, 16, "destination gap") * unit;
  read.repetitions[0] = {bursts, from_pitch};
  written.repetitions[0] = {bursts, to_pitch};
  if (written.empty()) return;

  const auto values = [=](const CoreMemory& memory) {
    for (int64_t burst = 0; burst < bursts; ++burst) {
      const std::byte* from = memory.at(load.from + burst * from_pitch);
      std::byte* to = memory.at(load.to + burst * to_pitch);
      load.widened == DType::F32 ? copy_bytes(from, to, length)
                                 : convert_elements({load.widened, DType::F32}, from, to, length / 2);
    }
  };
  out.add(is_bias ? "copy_cbuf_to_bt" : "copy_cbuf_to_fbuf",
          {is_bias ? Pipe::Mte1 : Pipe::Fix,
           {written, read},
           MoveWork{is_bias ? Path::L1ToBias : Path::L1ToScaling, 1, written.bytes()}},
          values);
}

namespace ops {
const DefinitionOf<TableLoad> table_load = define_intrinsic<TableLoad>();
}  // namespace ops

}  // namespace ascsim::isa
