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

// `key = %value : T`, if it stands here.
std::optional<Slot> read_keyed(Parser& parser, std::string_view key, std::optional<Kind> kind = {}) {
  if (!parser.accept_word(key)) return std::nullopt;
  parser.expect("=");
  const Use value = kind ? parser.operand(*kind) : parser.integer_operand();
  parser.expect(":");
  parser.confirm_type(value);
  parser.accept(",");
  return value.slot;
}

uint32_t number_or(uint32_t usual, const Attributes& attributes, std::string_view name, int64_t least, int64_t most) {
  const Attribute* given = find(attributes, name);
  return given == nullptr ? usual : number_within(*given, least, most);
}

int id_in(const Attributes& attributes) {
  return static_cast<int>(number_or(0, attributes, "id", 0, Rings::kCount - 1));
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
  Ring ring{.architecture = parser.architecture(),
            .directions = static_cast<int>(number_within(required(parser, attributes, "dir_mask"), 1, 3)),
            .slot_bytes = number_within(required(parser, attributes, "slot_size"), 1, kMostTileBytes),
            .id = id_in(attributes),
            .declared = parser.site()};
  ring.slots = number_or(ring.directions == Ring::kBothWays ? 4 : 8, attributes, "slot_num", 1, kMostSlots);
  ring.local_slots = number_or(ring.slots, attributes, "local_slot_num", 1, ring.slots);
  parser.expect("(");
  std::optional<Slot> global = read_keyed(parser, "gm_slot_buffer", Kind::Pointer);
  const std::optional<Slot> view = read_keyed(parser, "gm_slot_tensor", Kind::View);
  const std::optional<Slot> ub = read_keyed(parser, "c2v_consumer_buf"), l1 = read_keyed(parser, "v2c_consumer_buf");
  parser.expect(")");
  parser.dictionary();
  if (view || ring.architecture == Architecture::A5) {
    global = view;
  } else if (!global) {
    parser.reject("needs a gm_slot_buffer on A2/A3; if the file is for A5, give --chip 950");
  }

  parser.emit([ring, core, global, ub, l1](Machine& machine) {
    if (global && !machine.is_live())
      machine.survey->note_bytes(machine[*global].global.data, ring.global_bytes(), false);
    if (machine.is_live() && !machine.issues_for(core)) return;
    Ring& own = machine.rings.by_id[static_cast<size_t>(ring.id)];
    own.close();
    own = ring;
    own.inserts_barriers = !machine.kernel.has_flags;
    own.entry_view = global ? machine[*global].global : GlobalOperand{};
    own.global_slots = own.entry_view.data;
    own.ub_slots = static_cast<uint32_t>(ub ? machine.integer(*ub) : 0);
    own.l1_slots = static_cast<uint32_t>(l1 ? machine.integer(*l1) : 0);
  });
}

// One use of the pipe.
struct End {
  CoreKind core;
  bool to_cube;
  Split split;
  Site site;
  int id;

  Ring& ring_in(Machine& machine) const { return machine.rings.by_id[static_cast<size_t>(id)]; }

  // Says whether this core has the end.
  bool is_open(Machine& machine, const TileOperand* tile) const {
    if (!machine.issues_for(core)) return false;
    if ((ring_in(machine).directions & (to_cube ? Ring::kToCube : Ring::kToVector)) == 0) {
      machine.fail(fmt::format("no pipe leads this way; first run pto.{}_initialize_pipe with dir_mask = {} or 3",
                               core == CoreKind::Cube ? "aic" : "aiv", to_cube ? Ring::kToCube : Ring::kToVector));
    }
    machine.note_call();
    if (tile == nullptr) return true;
    // On A5 each half of a split accumulator has a slot in its own UB.
    const bool is_halved = !to_cube && split != Split::None && machine.module.architecture == Architecture::A5;
    const int64_t whole = capacity_bytes(*tile) * (core == CoreKind::Vector && split != Split::None ? 2 : 1);
    if (const int64_t needed = is_halved ? whole / 2 : whole; needed > ring_in(machine).slot_bytes) {
      machine.fail(
          fmt::format("an entry takes {} bytes, but slot_size is {}; raise it", needed, ring_in(machine).slot_bytes));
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
  return {core, pushes == (core == CoreKind::Vector), split, parser.site(), id_in(attributes)};
}

// `(%entry : T)`
Use read_entry(Parser& parser) {
  parser.expect("(");
  Use entry = parser.operand();
  if (!entry.type.is_tile() && entry.type.kind != Kind::View) parser.reject("takes a tile or a !pto.tensor_view");
  parser.expect(":");
  parser.confirm_type(entry);
  parser.expect(")");
  return entry;
}

void emit_view(Parser& parser, const End& end, const Type& type, decltype(&Ring::pop_view) take) {
  parser.emit([end, type, take, result = parser.result(type)](Machine& machine) {
    GlobalOperand& view = machine[result].global = end.ring_in(machine).entry_view;
    if (view.shape[kMostDimensions - 1] == 0) machine.fail("this pipe has no views; initialise it with gm_slot_tensor");
    view.type = type.element;
    for (size_t dim = 0; dim < type.shape.size(); ++dim) {
      if (type.shape[dim] != kDynamic) view.shape[kMostDimensions - type.shape.size() + dim] = type.shape[dim];
    }
    if (end.is_open(machine, nullptr)) view = (end.ring_in(machine).*take)(view, end.split, end.site);
  });
}

void emit_signal(Parser& parser, const End& end, decltype(&Ring::free) give) {
  parser.emit([end, give](Machine& machine) {
    if (end.is_open(machine, nullptr)) (end.ring_in(machine).*give)(end.split, end.site);
  });
}

void read_allocation(Parser& parser) {
  const End end = read_end(parser, true);
  parser.expect("->");
  emit_view(parser, end, parser.type_of_kind(Kind::View), &Ring::allocate_view);
}

void read_push(Parser& parser) {
  const Use tile = read_entry(parser);
  const End end = read_end(parser, true);
  if (!tile.type.is_tile()) return emit_signal(parser, end, &Ring::push_view);
  const TileOperand& shape = tile.type.tile;
  const bool is_a5 = parser.architecture() == Architecture::A5;
  if (!end.to_cube && (shape.space != Space::L0c || shape.layout != Layout::Nz)) parser.reject("takes an acc tile");
  if (!end.to_cube && shape.type != DType::F32 && shape.type != DType::I32) parser.reject("takes a tile of f32 or i32");
  // A5 copies the bytes into L1 as they lie.
  if (end.to_cube && (shape.space != Space::Ub || shape.layout != (is_a5 ? Layout::Nz : Layout::Nd))) {
    parser.reject(is_a5 ? "on A5 takes a vec tile with blayout=col_major, slayout=row_major; make one with pto.tmov"
                        : "on A2/A3 takes a row-major vec tile without fractals");
  }
  parser.emit([end, shape, slot = tile.slot](Machine& machine) {
    if (end.is_open(machine, &shape)) end.ring_in(machine).push(machine[slot].tile, shape, end.split, end.site);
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
  const Type type = parser.type();
  if (type.kind == Kind::View) return emit_view(parser, end, type, &Ring::pop_view);
  if (!type.is_tile() || type.tile.space != (end.to_cube ? Space::L1 : Space::Ub) ||
      type.tile.layout != (end.to_cube ? Layout::Nz : Layout::Nd)) {
    parser.reject(end.to_cube ? "gives a mat tile with blayout=col_major, slayout=row_major"
                              : "gives a vec tile in rows");
  }
  parser.emit([end, shape = TileShape(parser, type, rows, cols), result = parser.result(type)](Machine& machine) {
    TileOperand& tile = machine[result].tile = shape.on(machine);
    if (end.is_open(machine, &tile)) end.ring_in(machine).pop(tile, end.split, end.site);
  });
}

void read_free(Parser& parser) {
  const bool has_view = parser.at("(") && !read_entry(parser).type.is_tile();
  emit_signal(parser, read_end(parser, false), has_view ? &Ring::free_view : &Ring::free);
}

}  // namespace

void add_pipes(Readers& readers) {
  readers.insert({{"pto.reserve_buffer", read_reservation},
                  {"pto.import_reserved_buffer", read_import},
                  {"pto.aic_initialize_pipe", read_initialisation},
                  {"pto.aiv_initialize_pipe", read_initialisation},
                  {"pto.talloc_to_aiv", read_allocation},
                  {"pto.talloc_to_aic", read_allocation},
                  {"pto.tpush_to_aiv", read_push},
                  {"pto.tpush_to_aic", read_push},
                  {"pto.tpop_from_aic", read_pop},
                  {"pto.tpop_from_aiv", read_pop},
                  {"pto.tfree_from_aic", read_free},
                  {"pto.tfree_from_aiv", read_free}});
}

}  // namespace ascsim::isa::text
