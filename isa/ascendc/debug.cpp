// DumpTensor waits for all pipes, and the scalar unit then reads the elements, whichever buffer they are in.
#include "ascendc/debug.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <cstdarg>

#include "isa/ascendc/call.hpp"
#include "isa/executor.hpp"
#include "isa/machine/scalar/access.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/machine/values/rounding.hpp"

namespace ascsim::ascendc {
namespace {

std::string spell_element(DType type, const std::byte* from) {
  if (type < DType::F16) return fmt::to_string(read_lane<int64_t>(type, from));
  float value = 0;
  convert_elements({type, DType::F32, Rounding::Default}, from, reinterpret_cast<std::byte*>(&value), 1);
  return fmt::format("{:f}", is_real(type) ? read_lane<float>(type, from) : value);
}

// With a shape, each of its rows is a line.
std::string spell(const Dump& dump, const std::byte* first) {
  const DType type = dump.tensor.type;
  const uint32_t width = dump.shape.shapeDim == 0 ? 0 : dump.shape.shape[dump.shape.shapeDim - 1];
  std::string text = fmt::format("DumpTensor: desc={}, addr={:x}, data_type={}, position={}, dump_size={}\n[",
                                 dump.label, dump.tensor.address, name_of(type),
                                 dump.tensor.space == Space::Gm ? "GM" : name_of(dump.tensor.space), dump.count);
  for (uint32_t index = 0; index < dump.count; ++index) {
    if (index > 0) text += width != 0 && index % width == 0 ? "],\n[" : ", ";
    text += spell_element(type, first + index * size_of(type));
  }
  return text + "]\n";
}

void lower_dump(Call& call, const Dump& dump) {
  const Space space = dump.tensor.space;
  if (space != Space::Gm) call.out.keep_to(core_with(space));
  if (has_4_bits(dump.tensor.type)) refuse("ascsim does not support printing elements of 4 bits", "dump them as bytes");
  const Address first = call.at(dump.tensor);
  Region read = run_at(first, Access::Read, dump.count * size_of(dump.tensor.type));
  read.alignment = 1;
  call.out.synchronise({SyncKind::Barrier, PIPE_ALL, PIPE_ALL});
  // A board moves whole blocks to its host.
  emit(call.out, ScalarLoop{{read}, ceil_div(read.burst, kBlockBytes), [=](const CoreMemory& memory) {
                              if (memory.result != nullptr)
                                std::fputs(spell(dump, memory.at(first)).c_str(),
                                           static_cast<std::FILE*>(memory.result));
                            }});
}

}  // namespace

void fail_assertion(Site site, const char* condition, const char* format, ...) {
  std::array<char, 1024> message{};
  va_list values;
  va_start(values, format);
  std::vsnprintf(message.data(), message.size(), format,
                 values);  // NOLINT(clang-analyzer-valist.Uninitialized): started above
  va_end(values);
  const std::string reason = boost::trim_copy(std::string(message.data()));
  const std::string text = fmt::format("fails: `{}` is false{}{}", condition, reason.empty() ? "" : ". ", reason);
  if (running_core.executor != nullptr)
    stop_kernel("assert", Problem::Kind::Fatal, text,
                "a board stops the kernel here too; mend what the condition guards", site);
  fmt::print(stderr, "{}:{}: assert {}\n", site.file, site.line, text);
  std::abort();
}

namespace ops {
const DefinitionOf<Dump> dump = define_call(std::nullopt, lower_dump);
}  // namespace ops

}  // namespace ascsim::ascendc
