#include "isa/machine/names.hpp"

#include <fmt/format.h>

#include "ascsim/cce.hpp"

namespace ascsim::isa {
namespace {

struct PipeNames {
  pipe_t cce;
  std::string_view cce_name;
  std::string_view name;
};

constexpr std::array<PipeNames, kPipeCount> kPipeNames = {{{PIPE_S, "PIPE_S", "scalar"},
                                                           {PIPE_V, "PIPE_V", "vector"},
                                                           {PIPE_M, "PIPE_M", "cube"},
                                                           {PIPE_MTE1, "PIPE_MTE1", "mte1"},
                                                           {PIPE_MTE2, "PIPE_MTE2", "mte2"},
                                                           {PIPE_MTE3, "PIPE_MTE3", "mte3"},
                                                           {PIPE_FIX, "PIPE_FIX", "fixpipe"}}};

std::string spell_pipe(int pipe) {
  if (const auto known = pipe_from_cce(pipe)) return std::string(cce_name_of(*known));
  return is_all_pipes(pipe) ? "PIPE_ALL" : fmt::format("pipe_t({})", pipe);
}

std::string spell_event(int from, int to) {
  constexpr size_t kPrefix = std::string_view("PIPE_").size();
  return fmt::format("HardEvent::{}_{}", spell_pipe(from).substr(kPrefix), spell_pipe(to).substr(kPrefix));
}

std::string describe_in_ascend_c(const Sync& sync) {
  const std::string pipe = spell_pipe(sync.pipe);
  switch (sync.kind) {
    case SyncKind::SetFlag: return fmt::format("SetFlag<{}>({})", spell_event(sync.pipe, sync.peer), sync.id);
    case SyncKind::WaitFlag: return fmt::format("WaitFlag<{}>({})", spell_event(sync.peer, sync.pipe), sync.id);
    case SyncKind::Barrier: return fmt::format("PipeBarrier<{}>()", pipe);
    case SyncKind::GetBuffer: return fmt::format("Mutex::Lock<{}>({})", pipe, sync.id);
    case SyncKind::ReleaseBuffer: return fmt::format("Mutex::Unlock<{}>({})", pipe, sync.id);
    case SyncKind::WaitCores: return fmt::format("CrossCoreWaitFlag({})", sync.id);
    case SyncKind::SetIntraBlock: return fmt::format("CrossCoreSetFlag<4, {}>({})", pipe, sync.id);
    case SyncKind::WaitIntraBlock: return fmt::format("CrossCoreWaitFlag<4, {}>({})", pipe, sync.id);
    default: return fmt::format("CrossCoreSetFlag<{}, {}>({})", sync.mode, pipe, sync.id);
  }
}

}  // namespace

std::string_view name_of(DType type) {
  constexpr std::array kNames = {"i8",   "u8",  "i16", "u16",    "i32",    "u32",  "i64",    "u64",    "f16",
                                 "bf16", "f32", "i4",  "f8e4m3", "f8e5m2", "hif8", "f8e8m0", "f4e2m1", "f4e1m2"};
  return kNames[index_of(type)];
}

std::string_view name_of(Space space) {
  constexpr std::array kNames = {"global memory",
                                 "UB",
                                 "L1",
                                 "L0A",
                                 "L0B",
                                 "L0C",
                                 "the bias table",
                                 "the FixPipe buffer",
                                 "the scales of L0A",
                                 "the scales of L0B",
                                 "a result register"};
  return kNames[index_of(space)];
}

std::string_view name_of(Pipe pipe) { return kPipeNames[index_of(pipe)].name; }
std::string_view name_of(CoreKind kind) { return kind == CoreKind::Cube ? "cube" : "vector"; }
std::string_view cce_name_of(Pipe pipe) { return kPipeNames[index_of(pipe)].cce_name; }

std::string spell_order(Pipe from, Pipe to, bool in_ascend_c) {
  if (from == to)
    return fmt::format(fmt::runtime(in_ascend_c ? "PipeBarrier<{}>()" : "pipe_barrier({})"), cce_name_of(to));
  if (in_ascend_c) return fmt::format("SetFlag/WaitFlag<{}>", spell_event(cce_number_of(from), cce_number_of(to)));
  return fmt::format("set_flag/wait_flag({}, {})", cce_name_of(from), cce_name_of(to));
}

std::optional<Pipe> pipe_from_cce(int pipe) {
  static constexpr auto kByNumber = [] {
    std::array<std::optional<Pipe>, 16> pipes;
    for (const Pipe each : kPipes) pipes[static_cast<size_t>(kPipeNames[index_of(each)].cce)] = each;
    return pipes;
  }();
  return static_cast<size_t>(pipe) < kByNumber.size() ? kByNumber[static_cast<size_t>(pipe)] : std::nullopt;
}

int cce_number_of(Pipe pipe) { return kPipeNames[index_of(pipe)].cce; }
bool is_all_pipes(int pipe) { return pipe == PIPE_ALL; }

std::string describe(const Sync& sync) {
  if (sync.is_inserted()) return "inserted " + describe({sync.kind, sync.pipe, sync.peer, sync.id, 0, sync.site});
  if (sync.site.via == Via::AscendC) return describe_in_ascend_c(sync);
  if (sync.site.is_ascend_c()) return fmt::format("{}'s {}", name_of(sync.site.via), describe_in_ascend_c(sync));
  const std::string pipe = spell_pipe(sync.pipe);
  switch (sync.kind) {
    case SyncKind::SetFlag: return fmt::format("set_flag({}, {}, {})", pipe, spell_pipe(sync.peer), sync.id);
    case SyncKind::WaitFlag: return fmt::format("wait_flag({}, {}, {})", spell_pipe(sync.peer), pipe, sync.id);
    case SyncKind::Barrier: return fmt::format("pipe_barrier({})", pipe);
    case SyncKind::SignalCores:
      return fmt::format("ffts_cross_core_sync({}, mode {}, id {})", pipe, sync.mode, sync.id);
    case SyncKind::StoreSignal: return fmt::format("st_dev(FFTS mode {}, id {})", sync.mode, sync.id);
    case SyncKind::GetBuffer: return fmt::format("get_buf({}, {}, {})", pipe, sync.id, sync.mode);
    case SyncKind::ReleaseBuffer: return fmt::format("rls_buf({}, {}, {})", pipe, sync.id, sync.mode);
    case SyncKind::WaitCores:
      return sync.pipe == PIPE_S ? fmt::format("wait_flag_dev({})", sync.id)
                                 : fmt::format("wait_flag_dev({}, {})", pipe, sync.id);
    case SyncKind::SetIntraBlock: return fmt::format("set_intra_block({}, {})", pipe, sync.id);
    case SyncKind::WaitIntraBlock: return fmt::format("wait_intra_block({}, {})", pipe, sync.id);
  }
  return {};
}

}  // namespace ascsim::isa
