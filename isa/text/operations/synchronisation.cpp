// Flags, events, barriers, mutexes and signals between cores.
#include <fmt/format.h>

#include <algorithm>

#include "ascsim/cce.hpp"
#include "ascsim/scalar_intrinsics.hpp"
#include "isa/machine/names.hpp"
#include "isa/text/operations/operations.hpp"
#include "pto/instructions/sync.hpp"

namespace ascsim::isa::text {
namespace {

struct PipeName {
  std::string_view name;
  pipe_t pipe;
};

// An event names a pipe by a kind of operation that runs on it.
constexpr PipeName kPipeNames[] = {
    {"PIPE_S", PIPE_S},       {"PIPE_V", PIPE_V},        {"PIPE_M", PIPE_M},         {"PIPE_MTE1", PIPE_MTE1},
    {"PIPE_MTE2", PIPE_MTE2}, {"PIPE_MTE3", PIPE_MTE3},  {"PIPE_FIX", PIPE_FIX},     {"PIPE_ALL", PIPE_ALL},
    {"TLOAD", PIPE_MTE2},     {"TSTORE_VEC", PIPE_MTE3}, {"TSTORE_ACC", PIPE_FIX},   {"TMOV_M2L", PIPE_MTE1},
    {"TMOV_M2B", PIPE_MTE1},  {"TMOV_M2S", PIPE_FIX},    {"TMOV_M2V", PIPE_V},       {"TMOV_V2M", PIPE_FIX},
    {"TMATMUL", PIPE_M},      {"TVEC", PIPE_V},          {"TVECWAIT_EVENT", PIPE_V},
};

int read_pipe(Parser& parser) {
  const Attribute named = parser.attribute();
  const auto* found = std::ranges::find(kPipeNames, named.text, &PipeName::name);
  if (found != std::end(kPipeNames)) return found->pipe;
  throw TextError(named.position, "expected a pipe, such as <PIPE_MTE2>, or a kind of operation, such as <TLOAD>");
}

// <EVENT_ID3>, 3 or a value. One that does not exist is the simulator's to report.
struct Id {
  std::optional<Slot> slot;
  int64_t constant = 0;

  int on(const Machine& machine) const {
    constexpr int64_t kFar = 1 << 30;
    return static_cast<int>(std::clamp(slot ? machine.integer(*slot) : constant, -kFar, kFar));
  }
};

Id read_id(Parser& parser) {
  constexpr std::string_view kPrefix = "EVENT_ID";
  if (parser.at("%")) return {parser.integer_operand().slot};
  const Attribute id = parser.attribute();
  if (id.kind == Attribute::Kind::Integer) return {std::nullopt, id.integer};
  if (!id.text.starts_with(kPrefix) || id.text.size() != kPrefix.size() + 1 || id.text.back() < '0' ||
      id.text.back() > '9') {
    throw TextError(id.position, "expected an id, such as <EVENT_ID0>");
  }
  return {std::nullopt, id.text.back() - '0'};
}

// Outside a section, a kernel for both kinds of core leaves an operation to those that have its pipes.
bool belongs_here(const Machine& machine, const Sync& sync) {
  const auto fits = [&](CoreKind kind) {
    return has_pipe(kind, pipe_from_cce(sync.pipe).value_or(Pipe::Scalar)) &&
           has_pipe(kind, pipe_from_cce(sync.peer).value_or(Pipe::Scalar));
  };
  return !machine.shares_code() || fits(machine.core.core_kind) || !(fits(CoreKind::Cube) || fits(CoreKind::Vector));
}

void emit_sync(Parser& parser, Sync sync, Id id) {
  sync.site = parser.site();
  sync.site.is_direct = true;
  parser.emit([sync, id](Machine& machine) {
    Sync numbered = sync;
    numbered.id = id.on(machine);
    if (belongs_here(machine, numbered)) machine.synchronise(numbered);
  });
}

template <SyncKind Kind>
void read_flag(Parser& parser) {
  parser.expect("[");
  const int from = read_pipe(parser);
  parser.expect(",");
  const int to = read_pipe(parser);
  parser.expect(",");
  const Id id = read_id(parser);
  parser.expect("]");
  parser.dictionary();
  parser.function().traits.has_flags = true;
  emit_sync(parser, Kind == SyncKind::SetFlag ? Sync{Kind, from, to} : Sync{Kind, to, from}, id);
}

void read_barrier(Parser& parser) {
  const bool has_brackets = parser.accept("[");
  const int pipe = read_pipe(parser);
  if (has_brackets) parser.expect("]");
  parser.dictionary();
  emit_sync(parser, {SyncKind::Barrier, pipe, pipe}, {});
}

int read_mode(Parser& parser, std::string_view name, int usual) {
  const Attributes attributes = parser.dictionary();
  const Attribute* mode = find(attributes, name);
  if (mode == nullptr) return usual;
  if (mode->kind != Attribute::Kind::Integer || mode->integer < 0 || mode->integer > 2) {
    throw TextError(mode->position, fmt::format("{} must be 0, 1 or 2", name));
  }
  return static_cast<int>(mode->integer);
}

template <SyncKind Kind>
void read_mutex(Parser& parser) {
  if (parser.architecture() != Architecture::A5) parser.reject("exists on A5 only; use flags, or --chip 950");
  parser.expect("[");
  const int pipe = read_pipe(parser);
  parser.expect(",");
  const Id id = read_id(parser);
  parser.expect("]");
  parser.function().traits.has_flags = true;
  emit_sync(parser, {Kind, pipe, pipe, 0, read_mode(parser, "mode", 0)}, id);
}

// pto.sync.set and pto.sync.wait.
void read_core_signal(Parser& parser) {
  constexpr int kCubeAndVectors = 2;
  const bool sets = parser.operation() == "pto.sync.set";
  const int pipe = read_pipe(parser);
  parser.expect(",");
  const Id id = read_id(parser);
  const int mode = read_mode(parser, "ffts_mode", kCubeAndVectors);
  parser.function().traits.needs_named_core = parser.start();
  if (parser.architecture() == Architecture::A2A3) {
    return emit_sync(
        parser, sets ? Sync{SyncKind::SignalCores, pipe, pipe, 0, mode} : Sync{SyncKind::WaitCores, PIPE_S, PIPE_S},
        id);
  }
  if (!sets || pipe != PIPE_FIX) {
    return emit_sync(parser, {sets ? SyncKind::SetIntraBlock : SyncKind::WaitIntraBlock, pipe, pipe}, id);
  }
  // The assembler sends FixPipe's signal to both vector cores.
  parser.emit([id, site = parser.site()](Machine& machine) {
    constexpr int kSecondVectorCore = 16;
    const Sync first{SyncKind::SetIntraBlock, PIPE_FIX, PIPE_FIX, id.on(machine), 0, site};
    if (!belongs_here(machine, first)) return;
    machine.synchronise(first);
    if (first.id >= kSecondVectorCore) return;
    machine.synchronise({first.kind, PIPE_FIX, PIPE_FIX, first.id + kSecondVectorCore, 0, site});
  });
}

// The simulator keeps the counters itself, so the address only has to exist.
void read_ffts_address(Parser& parser) {
  const Use address = parser.operand(Type::Kind::Pointer);
  parser.skip_attributes_to(":");
  parser.confirm_type(address);
  parser.emit([slot = address.slot](Machine& machine) {
    if (machine.is_live()) set_ffts_base_addr(reinterpret_cast<uintptr_t>(machine[slot].global.data));
  });
}

void read_cache_flush(Parser& parser) {
  std::optional<Slot> line;
  if (parser.accept_word("all")) {
    if (parser.attribute().text != "gm") parser.reject("is for global memory only");
  } else {
    const Use address = parser.operand();
    if (!address.type.is_global() && address.type.kind != Type::Kind::Pointer)
      parser.reject("takes a pointer or a view");
    parser.expect_word("single_cache_line");
    parser.skip_attributes_to(":");
    parser.confirm_type(address);
    line = address.slot;
  }
  parser.emit([line, site = parser.site()](Machine& machine) {
    if (!machine.is_live()) return;
    machine.note_call();
    dcci(line ? machine[*line].global.data : nullptr, line ? SINGLE_CACHE_LINE : ENTIRE_DATA_CACHE, CACHELINE_ALL,
         site);
  });
}

void read_fence(Parser& parser) {
  parser.attribute();  // every scope drains the pipes
  parser.dictionary();
  parser.emit([site = parser.site()](Machine& machine) {
    machine.synchronise({SyncKind::Barrier, PIPE_ALL, PIPE_ALL, 0, 0, site});
    if (machine.is_live()) dsb(DSB_DDR, site);
  });
}

// As SYNCALL in C++, whose way between the kinds of core is chosen when it is compiled.
void meet_all_cores_of(const OtherCores& partners, Site site) {
  if (core_registers.core_kind == CoreKind::Vector) {
    partners.signal(PIPE_MTE3, pto::SYNC_AIV_FLAG, site);
    return partners.wait(PIPE_S, pto::SYNC_AIC_AIV_FLAG, site);
  }
  partners.wait(PIPE_S, pto::SYNC_AIV_FLAG, site);
  meet_cores_of_own_kind(site);
  partners.signal(partners.architecture == Architecture::A5 ? PIPE_S : PIPE_MTE3, pto::SYNC_AIC_AIV_FLAG, site);
}

void read_meeting(Parser& parser) {
  using enum pto::SyncCoreType;
  parser.expect("(");
  const std::vector<Use> uses = parser.at("%") ? parser.operands() : std::vector<Use>{};
  if (parser.accept(":")) parser.confirm_types(uses);
  parser.expect(")");
  const auto word_for = [&](std::string_view key) {
    parser.accept(",");
    parser.expect_word(key);
    parser.expect("=");
    return parser.attribute().text;
  };
  const std::string mode = word_for("mode"), cores = word_for("core_type");
  if (cores != "mix" && cores != "aiv_only" && cores != "aic_only") parser.reject("is for mix, aiv_only or aic_only");
  const bool has_counter = !uses.empty() && (uses[0].type.is_global() || uses[0].type.kind == Type::Kind::Pointer);
  if (mode != (has_counter ? "soft" : "hard") || uses.size() > 2 || (uses.size() == 2 && !uses[1].type.is_integer()))
    parser.reject("is hard without operands, or soft with a workspace and an optional count of cores");
  parser.emit([uses, has_counter,
               kind = cores == "mix"        ? Mix
                      : cores == "aiv_only" ? AIVOnly
                                            : AICOnly,
               site = parser.site()](Machine& machine) {
    const void* counter = has_counter ? machine[uses[0].slot].global.data : nullptr;
    if (!machine.is_live())
      return machine.survey->note_bytes(counter, int64_t{4} * pto::SYNCALL_SOFT_WORKSPACE_INT32, true);
    machine.synchronise({SyncKind::Barrier, PIPE_ALL, PIPE_ALL, 0, 0, site});
    if (!takes_part_in(kind)) return;
    if (!has_counter)
      return kind == Mix ? meet_all_cores_of({machine.module.architecture}, site) : meet_cores_of_own_kind(site);
    const int64_t given = uses.size() == 2 ? machine.integer(uses[1].slot) : 0;
    meet_at_counter(static_cast<const int32_t*>(counter),
                    given > 0 ? given : machine.core.block_num * (kind == Mix ? 3 : 1), site);
  });
}

}  // namespace

void add_synchronisation(Readers& readers) {
  for (const char* name : {"pto.set_flag", "pto.set_flag_dyn", "pto.record_event"}) {
    readers[name] = read_flag<SyncKind::SetFlag>;
  }
  for (const char* name : {"pto.wait_flag", "pto.wait_flag_dyn", "pto.wait_event"}) {
    readers[name] = read_flag<SyncKind::WaitFlag>;
  }
  readers.insert({{"pto.barrier", read_barrier},
                  {"pto.barrier_sync", read_barrier},
                  {"pto.get_buf", read_mutex<SyncKind::GetBuffer>},
                  {"pto.rls_buf", read_mutex<SyncKind::ReleaseBuffer>},
                  {"pto.sync.set", read_core_signal},
                  {"pto.sync.wait", read_core_signal},
                  {"pto.syncall", read_meeting},
                  {"pto.cmo.cacheinvalid", read_cache_flush},
                  {"pto.fence.barrier_all", read_fence},
                  {"pto.set_ffts", read_ffts_address}});
}

}  // namespace ascsim::isa::text
