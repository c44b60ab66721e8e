// The table of operations, and the common form of those that become tile instructions.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "ascsim/machine/product.hpp"
#include "isa/machine/names.hpp"
#include "isa/text/kernel.hpp"
#include "isa/text/operations/operations.hpp"

namespace ascsim::isa::text {
namespace {

const Readers& readers() {
  static const Readers all = [] {
    Readers table;
    for (const auto add :
         {add_arithmetic, add_control_flow, add_views, add_tile_handles, add_synchronisation, add_pipes, add_arrays}) {
      add(table);
    }
    return table;
  }();
  return all;
}

class OperandReader {
 public:
  OperandReader(Parser& parser, Spelling& spelling) : parser_(parser), spelling_(spelling) {}

  // Values, their types, attributes and named groups, up to the closing parenthesis.
  void read_list(std::vector<Argument>& arguments, std::string_view group = {}) {
    parser_.expect("(");
    std::vector<Use> untyped;
    while (!parser_.accept(")")) {
      if (parser_.at("%")) {
        untyped.push_back(read_value(arguments, group));
      } else if (parser_.at("{")) {
        read_attributes();
      } else if (!untyped.empty() && parser_.accept(":")) {
        parser_.confirm_types(std::exchange(untyped, {}));
      } else if (parser_.at("\"")) {
        add_attribute("format");
      } else if (const auto name = group.empty() ? parser_.next_word() : ""; parser_.accept(name)) {
        const bool is_assigned = parser_.accept("=");
        if (parser_.at("(")) {
          read_list(arguments, name);
        } else if (is_assigned && !parser_.at("%")) {
          add_attribute(name);
        } else {
          untyped.push_back(read_value(arguments, name));
        }
      } else {
        parser_.fail_expecting("a value or ')'");
      }
      parser_.accept(",");
    }
  }

  void read_attributes() { std::ranges::move(parser_.dictionary(), std::back_inserter(spelling_.attributes)); }

  Use read_value(std::vector<Argument>& arguments, std::string_view group) {
    if (slots_.size() == kMostOperands)
      parser_.fail(fmt::format("an operation has at most {} operands", kMostOperands));
    Use use = parser_.operand();
    arguments.push_back({use.type, use.position, std::string(group)});
    slots_.push_back(use.slot);
    return use;
  }

  const std::vector<Slot>& slots() const { return slots_; }

 private:
  void add_attribute(std::string_view name) { spelling_.attributes.emplace_back(parser_.attribute()).name = name; }

  Parser& parser_;
  Spelling& spelling_;
  std::vector<Slot> slots_;
};

CoreKind core_of(const Type& tile) { return tile.tile.space == Space::Ub ? CoreKind::Vector : CoreKind::Cube; }

// Where an instruction runs, and what else it reaches.
struct Reach {
  struct Global {
    size_t operand;
    bool is_written;
  };

  std::optional<CoreKind> core;  // that of its first tile
  Slot first_tile = 0;
  std::vector<Slot> foreign_tiles;
  std::vector<Global> globals;
};

Reach reach_of(const Spelling& spelling, const std::vector<Slot>& slots) {
  Reach reach;
  for (size_t index = 0; index < slots.size(); ++index) {
    const bool is_out = index >= spelling.ins.size();
    const Type& type = (is_out ? spelling.outs[index - spelling.ins.size()] : spelling.ins[index]).type;
    if (type.is_global()) reach.globals.push_back({index, is_out});
    if (!type.is_tile()) continue;
    if (!reach.core) {
      reach.core = core_of(type);
      reach.first_tile = slots[index];
    }
    if (reach.core != core_of(type)) reach.foreign_tiles.push_back(slots[index]);
  }
  return reach;
}

// A product's scale tile goes with the operand before it, unless pto.tget_scale_addr names another.
void pair_scales(Parser& parser, const Spelling& spelling, const std::vector<Slot>& slots) {
  for (size_t index = 1; index < spelling.ins.size(); ++index) {
    if (spelling.ins[index].type.is_for_product_scales())
      parser.module().likely_operands.emplace(slots[index], slots[index - 1]);
  }
}

// `defined` is the number of slots that exist where the instruction stands.
void aim_scales(Machine& machine, Slot slot, Slot defined, TileOperand& scales) {
  const Module& module = machine.module;
  const bool is_named = module.scaled_operands.contains(slot);
  if (!is_named && !(machine.is_placed(slot) && module.likely_operands.contains(slot))) return;
  const Slot operand = (is_named ? module.scaled_operands : module.likely_operands).at(slot);
  if (operand >= defined) machine.fail("scales lie where their operand does, so allocate that before you fill them");
  // A stand-in is divided when the operand gets its place.
  scales.address = machine[operand].tile.address / (machine.is_placed(operand) ? 1 : kOperandBytesPerScaleByte);
}

}  // namespace

Reader reader_of(std::string_view operation) {
  const auto found = readers().find(operation);
  return found == readers().end() ? read_tile_instruction : found->second;
}

std::vector<std::string> operation_names() {
  std::vector<std::string> names = tile_instruction_names();
  for (const auto& entry : readers()) names.emplace_back(entry.first);
  return names;
}

void require_core(Parser& parser, CoreKind kind) {
  if (parser.core().value_or(kind) != kind) {
    parser.reject(
        fmt::format("needs a {0} core with these operands; move it to a {0} section or function", name_of(kind)));
  }
  parser.function().traits.use(kind);
}

void announce_access(Machine& machine, const GlobalOperand& view, CoreKind by, bool writes, Site site) {
  if (!machine.is_live()) return machine.survey->note_transfer(view);
  if (!machine.kernel.is_undivided()) return;
  const auto first = reinterpret_cast<uintptr_t>(view.data);
  machine.turns.take({first, first + static_cast<uintptr_t>(span_bytes(view)), by, writes}, machine.module.architecture,
                     site);
}

void read_tile_instruction(Parser& parser) {
  static const std::vector<std::string> known = tile_instruction_names();
  Spelling spelling{std::string(parser.operation()), parser.start(), parser.architecture()};
  if (spelling.name.starts_with("pto.comm.")) parser.reject("works between several cards, and ascsim simulates one");
  if (std::ranges::find(known, spelling.name) == known.end()) throw UnknownOperation(parser.start(), spelling.name);

  OperandReader reader(parser, spelling);
  reader.read_attributes();
  if (parser.accept_word("ins") || parser.at("(")) reader.read_list(spelling.ins);
  reader.read_attributes();
  if (parser.accept_word("outs")) reader.read_list(spelling.outs);
  reader.read_attributes();
  if (reader.slots().empty()) parser.fail_expecting("ins(..) or outs(..)");

  Issuer issuer = find_tile_instruction(spelling);
  if (!issuer) throw UnknownOperation(parser.start(), spelling.name);
  pair_scales(parser, spelling, reader.slots());
  Reach reach = reach_of(spelling, reader.slots());
  const CoreKind core = reach.core.value_or(parser.core().value_or(CoreKind::Vector));
  require_core(parser, core);
  if (!reach.foreign_tiles.empty()) {
    Traits& traits = parser.function().traits;
    traits.uses_cube = traits.uses_vector = true;
    traits.needs_named_core = parser.start();
  }

  parser.emit([issuer = std::move(issuer), slots = reader.slots(), reach = std::move(reach), core,
               defined = parser.module().slots, site = parser.site()](Machine& machine) {
    for (const auto [operand, is_written] : reach.globals) {
      announce_access(machine, machine[slots[operand]].global, core, is_written, site);
    }
    if (!machine.issues_for(core)) return;
    for (const Slot tile : reach.foreign_tiles) {
      if (machine.is_placed(tile))
        machine.fail("a tile in another core's buffer needs an address; give it `addr = ...`");
    }
    for (size_t index = 0; index < slots.size(); ++index) {
      TileOperand& tile = (machine.operands[index] = machine[slots[index]]).tile;
      if (tile.space > Space::Scaling) aim_scales(machine, slots[index], defined, tile);
    }
    const bool is_transfer = !reach.globals.empty() || !reach.foreign_tiles.empty();
    if (is_transfer && reach.core) machine.rings.admit_other_pipe(machine[reach.first_tile].tile, site);
    machine.note_call();
    issuer({machine.operands.data(), slots.size()}, site);
  });
}

}  // namespace ascsim::isa::text
