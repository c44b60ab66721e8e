// The pipe between a cube core and its vector cores, and the buffers that hold its slots.
#include <fmt/format.h>

#include "isa/machine/names.hpp"
#include "isa/text/operations/operations.hpp"

namespace ascsim::isa::text {
namespace {

using Kind = Type::Kind;

const Attribute& required(const Parser& parser, const Attributes& attributes, std::string_view name) {
  const Attribute* found = find(attributes, name);
  if (found == nullptr) parser.reject(fmt::format("needs the attribute `{}`", name));
  return *found;
}

uint32_t number_within(const Attribute& attribute, int64_t least, int64_t most) {
  if (attribute.kind != Attribute::Kind::Integer || attribute.integer < least || attribute.integer > most) {
    throw TextError(attribute.position, fmt::format("{} must be from {} to {}", attribute.name, least, most));
  }
  return static_cast<uint32_t>(attribute.integer);
}

Slot read_address_result(Parser& parser) {
  parser.skip_attributes_to("->");
  const Type type = parser.type();
  if (!type.is_integer() || size_of(type.element) < 4) parser.reject("gives an i32");
  return parser.result(type);
}

void read_reservation(Parser& parser) {
  const Attributes attributes = parser.dictionary();
  const Attribute& location = required(parser, attributes, "location");
  Reservation made{.name = required(parser, attributes, "name").text,
                   .space = space_named(location.text, location.position),
                   .bytes = number_within(required(parser, attributes, "size"), 1, kMostTileBytes),
                   .position = parser.start()};
  if (required(parser, attributes, "auto").integer == 0 || find(attributes, "base") != nullptr) {
    made.first = number_within(required(parser, attributes, "base"), 0, kMostTileBytes);
  }
  const Reservation& kept = parser.function().reservations.emplace_back(std::move(made));
  parser.emit([&kept, result = read_address_result(parser)](Machine& machine) {
    machine[result].integer = kept.first.value_or(0);
  });
}

void read_import(Parser& parser) {
  const Attributes attributes = parser.dictionary();
  const Import& import = parser.function().imports.emplace_back(Import{
      required(parser, attributes, "peer_func").text, required(parser, attributes, "name").text, parser.start()});
  parser.emit([&import, result = read_address_result(parser)](Machine& machine) {
    machine[result].integer = import.reservation->first.value_or(0);
  });
}

// `key = %value : T`
Slot read_keyed(Parser& parser, std::string_view key, bool is_pointer) {
  parser.expect_word(key);
  parser.expect("=");
  const Use value = is_pointer ? parser.operand(Kind::Pointer) : parser.integer_operand();
  parser.expect(":");
  parser.confirm_type(value);
  parser.accept(",");
  return value.slot;
}

void join_pipe(Parser& parser, CoreKind core) {
  require_core(parser, core);
  Traits& traits = parser.function().traits;
  traits.has_pipe = traits.names_cores = true;
}

void read_initialisation(Parser& parser) {
  const CoreKind core = parser.operation() == "pto.aic_initialize_pipe" ? CoreKind::Cube : CoreKind::Vector;
  join_pipe(parser, core);
  const Attributes attributes = parser.dictionary();
  const Ring ring{.architecture = parser.architecture(),
                  .directions = static_cast<int>(number_within(required(parser, attributes, "dir_mask"), 1, 3)),
                  .slot_bytes = number_within(required(parser, attributes, "slot_size"), 1, kMostTileBytes),
                  .declared = parser.site()};
  parser.expect("(");
  std::optional<Slot> global;
  if (parser.next_word() == "gm_slot_buffer") global = read_keyed(parser, "gm_slot_buffer", true);
  const Slot ub = read_keyed(parser, "c2v_consumer_buf", false), l1 = read_keyed(parser, "v2c_consumer_buf", false);
  parser.expect(")");
  parser.dictionary();
  if (ring.architecture == Architecture::A5) {
    global.reset();
  } else if (!global) {
    parser.reject("needs a gm_slot_buffer on A2/A3; if the file is for A5, give --chip 950");
  }

  parser.emit([ring, core, global, ub, l1](Machine& machine) {
    if (global && !machine.is_live())
      machine.survey->note_bytes(machine[*global].global.data, ring.global_bytes(), false);
    if (!machine.issues_for(core)) return;
    machine.ring.close();
    machine.ring = ring;
    machine.ring.inserts_barriers = !machine.kernel.has_flags;
    machine.ring.global_slots = global ? machine[*global].global.data : nullptr;
    machine.ring.ub_slots = static_cast<uint32_t>(machine.integer(ub));
    machine.ring.l1_slots = static_cast<uint32_t>(machine.integer(l1));
  });
}

// One use of the pipe.
struct End {
  CoreKind core;
  bool to_cube;
  Split split;
  Site site;

  // Says whether this core has the end.
  bool is_open(Machine& machine, const TileOperand* tile) const {
    if (!machine.issues_for(core)) return false;
    if ((machine.ring.directions & (to_cube ? Ring::kToCube : Ring::kToVector)) == 0) {
      machine.fail(fmt::format("no pipe leads this way; first run pto.{}_initialize_pipe with dir_mask = {} or 3",
                               core == CoreKind::Cube ? "aic" : "aiv", to_cube ? Ring::kToCube : Ring::kToVector));
    }
    machine.note_call();
    if (tile == nullptr) return true;
    // On A5 each half of a split accumulator has a slot in its own UB.
    const bool is_halved = !to_cube && split != Split::None && machine.module.architecture == Architecture::A5;
    const int64_t whole = capacity_bytes(*tile) * (core == CoreKind::Vector && split != Split::None ? 2 : 1);
    if (const int64_t needed = is_halved ? whole / 2 : whole; needed > machine.ring.slot_bytes) {
      machine.fail(
          fmt::format("an entry takes {} bytes, but slot_size is {}; raise it", needed, machine.ring.slot_bytes));
    }
    return true;
  }
};

// The last word of the operation's name is the other core.
End read_end(Parser& parser, bool pushes) {
  const CoreKind core = parser.operation().ends_with("aiv") ? CoreKind::Cube : CoreKind::Vector;
  join_pipe(parser, core);
  const Attributes attributes = parser.dictionary();
  const auto split = static_cast<Split>(number_within(required(parser, attributes, "split"), 0, 2));
  parser.dictionary();
  if (split == Split::None) parser.function().traits.has_unsplit_pipe = true;
  return {core, pushes == (core == CoreKind::Vector), split, parser.site()};
}

void read_push(Parser& parser) {
  parser.expect("(");
  const Use tile = parser.operand(Kind::Tile);
  parser.expect(":");
  parser.confirm_type(tile);
  parser.expect(")");
  const End end = read_end(parser, true);
  const TileOperand& shape = tile.type.tile;
  const bool is_a5 = parser.architecture() == Architecture::A5;
  if (!end.to_cube && (shape.space != Space::L0c || shape.layout != Layout::Nz)) parser.reject("takes an acc tile");
  if (!end.to_cube && shape.type != DType::F32 && shape.type != DType::I32) parser.reject("takes a tile of f32 or i32");
  // A5 copies the bytes into L1 as they lie.
  if (end.to_cube && (shape.space != Space::Ub || shape.layout != (is_a5 ? Layout::Nz : Layout::Nd))) {
    parser.reject(is_a5 ? "on A5 takes a vec tile with blayout=col_major, slayout=row_major; make one with pto.tmov"
                        : "on A2/A3 takes a row-major vec tile without fractals");
  }
  parser.emit([end, slot = tile.slot](Machine& machine) {
    if (end.is_open(machine, &machine[slot].tile)) machine.ring.push(machine[slot].tile, end.split, end.site);
  });
}

void read_pop(Parser& parser) {
  std::optional<Use> rows, cols;
  if (parser.accept("(")) {
    rows = parser.integer_operand();
    parser.expect(",");
    cols = parser.integer_operand();
    parser.expect(")");
  }
  const End end = read_end(parser, false);
  parser.expect("->");
  const Type type = parser.type_of_kind(Kind::Tile);
  if (type.tile.space != (end.to_cube ? Space::L1 : Space::Ub) ||
      type.tile.layout != (end.to_cube ? Layout::Nz : Layout::Nd)) {
    parser.reject(end.to_cube ? "gives a mat tile with blayout=col_major, slayout=row_major"
                              : "gives a vec tile in rows");
  }
  parser.emit([end, shape = TileShape(parser, type, rows, cols), result = parser.result(type)](Machine& machine) {
    TileOperand& tile = machine[result].tile = shape.on(machine);
    if (end.is_open(machine, &tile)) machine.ring.pop(tile, end.split, end.site);
  });
}

void read_free(Parser& parser) {
  parser.emit([end = read_end(parser, false)](Machine& machine) {
    if (end.is_open(machine, nullptr)) machine.ring.free(end.split, end.site);
  });
}

}  // namespace

void add_pipes(Readers& readers) {
  readers.insert({{"pto.reserve_buffer", read_reservation},
                  {"pto.import_reserved_buffer", read_import},
                  {"pto.aic_initialize_pipe", read_initialisation},
                  {"pto.aiv_initialize_pipe", read_initialisation},
                  {"pto.tpush_to_aiv", read_push},
                  {"pto.tpush_to_aic", read_push},
                  {"pto.tpop_from_aic", read_pop},
                  {"pto.tpop_from_aiv", read_pop},
                  {"pto.tfree_from_aic", read_free},
                  {"pto.tfree_from_aiv", read_free}});
}

}  // namespace ascsim::isa::text
