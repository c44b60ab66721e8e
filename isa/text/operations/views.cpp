// Pointers into global memory, their views, and the scalars behind them.
#include <fmt/format.h>

#include <algorithm>

#include "ascsim/scalar_intrinsics.hpp"
#include "isa/machine/names.hpp"
#include "isa/machine/scalar/access.hpp"
#include "isa/text/operations/operations.hpp"
#include "isa/text/scalars.hpp"

namespace ascsim::isa::text {
namespace {

using Kind = Type::Kind;

// A value, or a number written in its place.
struct Index {
  std::optional<Slot> slot;
  std::optional<int64_t> constant;
  Position position;

  int64_t on(const Machine& machine) const { return slot ? machine.integer(*slot) : constant.value_or(0); }
};

using Indices = std::vector<Index>;

// `, name = [a, b]`. Older text has no comma.
Indices read_indices(Parser& parser, std::string_view name) {
  parser.accept(",");
  parser.expect_word(name);
  parser.expect("=");
  parser.expect("[");
  Indices indices;
  do {
    if (indices.size() == kMostDimensions)
      parser.fail(fmt::format("a view has at most {} dimensions", kMostDimensions));
    const Position position = parser.position();
    if (parser.at_number()) {
      indices.push_back({std::nullopt, parser.integer(), position});
    } else {
      const Use use = parser.integer_operand();
      indices.push_back({use.slot, use.constant, position});
    }
  } while (parser.accept(","));
  parser.expect("]");
  return indices;
}

// The oldest text writes a view's rank in place of its extents: `2xf32`.
bool gives_rank(const Type& type, size_t rank) {
  return type.kind == Kind::View && rank > 1 && type.shape == std::vector{static_cast<int64_t>(rank)};
}

void require_view_type(const Parser& parser, const Type& type, DType element, const Indices& extents) {
  if (type.element != element) parser.reject(fmt::format("cannot view {} as {}", spell(element), spell(type.element)));
  if (gives_rank(type, extents.size())) return;
  if (type.shape.size() != extents.size()) {
    parser.reject(fmt::format("has {} extents, but its type has {}", extents.size(), type.shape.size()));
  }
  for (size_t dim = 0; dim < extents.size(); ++dim) {
    if (type.shape[dim] == kDynamic || extents[dim].constant.value_or(type.shape[dim]) == type.shape[dim]) continue;
    throw TextError(extents[dim].position,
                    fmt::format("this extent is {}, but the type {} says {}", extents[dim].constant.value_or(0),
                                spell(type), type.shape[dim]));
  }
}

// Keeps every later product of an extent and a stride far from overflow.
void require_sane(const Machine& machine, const GlobalOperand& view) {
  double span = 0, elements = 1;
  for (size_t dim = 0; dim < kMostDimensions; ++dim) {
    if (view.shape[dim] < 0 || view.stride[dim] < 0) {
      machine.fail(fmt::format("a view's extents and strides cannot be negative, but one is {}",
                               std::min(view.shape[dim], view.stride[dim])));
    }
    const auto extent = static_cast<double>(std::max<int64_t>(view.shape[dim], 1));
    span = std::max(span, extent * static_cast<double>(view.stride[dim]));
    elements *= extent;
  }
  if (std::max(span, elements) * static_cast<double>(size_of(view.type)) > static_cast<double>(kMostViewBytes)) {
    machine.fail(
        fmt::format("this view spans more than {} GiB; look at its extents and strides", kMostViewBytes >> 30));
  }
}

const void* advance(const GlobalOperand& from, uint64_t elements) {
  return reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(from.data) +
                                       elements * static_cast<uint64_t>(size_of(from.type)));
}

std::optional<Layout> layout_in(const Attributes& attributes) {
  const Attribute* layout = find(attributes, "layout");
  if (layout == nullptr) return std::nullopt;
  // The tile that scales are loaded into says how they lie.
  if (layout->text == "nd" || layout->text == "mx_a_zz" || layout->text == "mx_b_nn") return Layout::Nd;
  if (layout->text == "dn") return Layout::Dn;
  if (layout->text == "nz") return Layout::Nz;
  throw TextError(layout->position, "ascsim supports the layouts nd, dn, nz, mx_a_zz and mx_b_nn");
}

Layout layout_by_strides(const GlobalOperand& view) {
  const bool runs_down = view.stride[3] == 1 && (view.stride[4] != 1 || (view.shape[4] == 1 && view.shape[3] != 1));
  return runs_down ? Layout::Dn : Layout::Nd;
}

void read_view(Parser& parser) {
  const Use pointer = parser.operand(Kind::Pointer);
  const Indices shape = read_indices(parser, "shape"), strides = read_indices(parser, "strides");
  if (shape.size() != strides.size()) parser.reject("needs a stride for each extent");
  const std::optional<Layout> layout = layout_in(parser.dictionary());
  parser.expect(":");
  const Type type = parser.type_of_kind(Kind::View);
  require_view_type(parser, type, pointer.type.element, shape);
  parser.emit([pointer = pointer.slot, shape, strides, layout, result = parser.result(type)](Machine& machine) {
    GlobalOperand view{
        .data = machine[pointer].global.data, .type = machine[pointer].global.type, .shape = {1, 1, 1, 1, 1}};
    const size_t padding = kMostDimensions - shape.size();
    for (size_t dim = 0; dim < shape.size(); ++dim) {
      view.shape[padding + dim] = shape[dim].on(machine);
      view.stride[padding + dim] = strides[dim].on(machine);
    }
    require_sane(machine, view);
    int64_t whole = 1;
    for (size_t dim = padding; dim < kMostDimensions; ++dim)
      whole = std::max(whole, view.shape[dim] * view.stride[dim]);
    std::fill_n(view.stride, padding, whole);
    view.layout = layout.value_or(layout_by_strides(view));
    if (!machine.is_live()) machine.survey->note_view(view, shape.size());
    machine[result].global = view;
  });
}

// A partition's type may have more or fewer extents of 1 than its sizes. Returns them with the type's rank.
Indices with_rank_of(const Type& type, Indices sizes) {
  while (sizes.size() < type.shape.size()) sizes.insert(sizes.begin(), {std::nullopt, 1});
  while (sizes.size() > type.shape.size()) {
    const auto one = std::ranges::find(sizes, 1, &Index::constant);
    if (one == sizes.end()) break;
    sizes.erase(one);
  }
  return sizes;
}

// Moves so many extents of 1 to the front, where a view is padded with them anyway.
void drop_ones(GlobalOperand& view, size_t first, int64_t count) {
  for (size_t dim = first; dim < kMostDimensions && count > 0; ++dim) {
    if (view.shape[dim] != 1) continue;
    std::rotate(view.shape, view.shape + dim, view.shape + dim + 1);
    std::rotate(view.stride, view.stride + dim, view.stride + dim + 1);
    --count;
  }
}

void read_partition(Parser& parser) {
  const Use source = parser.operand();
  if (!source.type.is_global()) parser.reject("takes a !pto.tensor_view or a partition of one");
  const Indices offsets = read_indices(parser, "offsets"), sizes = read_indices(parser, "sizes");
  const bool has_rank = offsets.size() == source.type.shape.size() || gives_rank(source.type, offsets.size());
  if (!has_rank || sizes.size() != offsets.size()) {
    parser.reject(fmt::format("needs {} offsets and as many sizes", source.type.shape.size()));
  }
  parser.skip_attributes_to(":");
  parser.confirm_type(source);
  parser.expect("->");
  const Type type = parser.type_of_kind(Kind::Partition);
  require_view_type(parser, type, source.type.element, with_rank_of(type, sizes));
  parser.emit([source = source.slot, offsets, sizes, dropped = std::ssize(sizes) - std::ssize(type.shape),
               result = parser.result(type)](Machine& machine) {
    GlobalOperand view = machine[source].global;
    const size_t padding = kMostDimensions - sizes.size();
    uint64_t first = 0;
    for (size_t dim = 0; dim < sizes.size(); ++dim) {
      first += static_cast<uint64_t>(offsets[dim].on(machine)) * static_cast<uint64_t>(view.stride[padding + dim]);
      view.shape[padding + dim] = sizes[dim].on(machine);
    }
    require_sane(machine, view);
    drop_ones(view, padding, dropped);
    view.data = advance(view, first);
    machine[result].global = view;
  });
}

void read_extent(Parser& parser) {
  const Use view = parser.operand(Kind::View);
  parser.expect(",");
  const Use dim = parser.integer_operand();
  parser.expect(":");
  parser.confirm_type(view);
  parser.expect("->");
  const Slot result = parser.result(parser.type_of_kind(Kind::Index));
  parser.dictionary();
  parser.emit([view = view.slot, rank = std::ssize(view.type.shape), dim = dim.slot, result](Machine& machine) {
    const int64_t index = machine.integer(dim);
    if (index < 0 || index >= rank) machine.fail(fmt::format("the view has no dimension {}; it has {}", index, rank));
    machine[result].integer = machine[view].global.shape[int64_t{kMostDimensions} - rank + index];
  });
}

void read_pointer_sum(Parser& parser) {
  const Use pointer = parser.operand(Kind::Pointer);
  parser.expect(",");
  const Use offset = parser.integer_operand();
  parser.skip_attributes_to(":");
  parser.confirm_type(pointer);
  parser.expect("->");
  parser.confirm_type(pointer);
  parser.emit([pointer = pointer.slot, offset = offset.slot, result = parser.result(pointer.type)](Machine& machine) {
    const GlobalOperand& from = machine[pointer].global;
    machine[result].global = {.data = advance(from, static_cast<uint64_t>(machine.integer(offset))), .type = from.type};
  });
}

// Timed and checked as the plain access of C++, but the simulator moves the bytes, so a stray address harms nothing.
void access_plainly(const GlobalOperand& at, Access access, uint64_t& bits, Site site) {
  const int64_t size = size_of(at.type);
  const bool reads = access == Access::Read;
  issue(reads ? ops::scalar_load : ops::scalar_store,
        {.global = {at.data},
         .address = {.space = Space::Gm},
         .bytes = size,
         .alignment = size,
         .scalar = {reads ? 0 : bits, !reads},
         .moves_bytes = true},
        site, reads ? &bits : nullptr);
}

// `%pointer[%offset] : T`
struct Element {
  Slot pointer;
  Slot offset;
  DType type;

  GlobalOperand on(Machine& machine) const {
    return {.data = advance(machine[pointer].global, static_cast<uint64_t>(machine.integer(offset))),
            .type = type,
            .shape = {1, 1, 1, 1, 1}};
  }
};

Element read_element(Parser& parser) {
  const Use pointer = parser.operand(Kind::Pointer);
  if (pointer.type.element > DType::F32) parser.reject("takes integers, f16, bf16 and f32");
  parser.expect("[");
  const Use offset = parser.integer_operand();
  parser.expect("]");
  parser.skip_attributes_to(":");
  parser.confirm_type(pointer);
  return {pointer.slot, offset.slot, pointer.type.element};
}

void read_scalar_load(Parser& parser) {
  const Element element = read_element(parser);
  const Type type{Kind::Number, element.type};
  parser.expect("->");
  if (!agree(parser.type(), type)) parser.reject(fmt::format("gives {} through this pointer", spell(type)));
  parser.emit([element, result = parser.result(type), site = parser.site()](Machine& machine) {
    const GlobalOperand at = element.on(machine);
    if (!machine.is_live()) {
      machine.survey->note_bytes(at.data, size_of(at.type), true);
      machine.survey->start_guessing();
      machine[result] = {.integer = 1, .real = 1};
      return;
    }
    for (const CoreKind reader : {CoreKind::Cube, CoreKind::Vector}) announce_access(machine, at, reader, false, site);
    machine.note_call();
    uint64_t bits = 0;
    access_plainly(at, Access::Read, bits, site);
    machine[result] = NumberFormat::of(at.type).from_bits(bits);
  });
}

void read_scalar_store(Parser& parser) {
  const Use value = parser.operand();
  parser.expect(",");
  const Element element = read_element(parser);
  require_type(value, {Kind::Number, element.type});
  parser.expect(",");
  parser.confirm_type(value);
  parser.emit([element, value = value.slot, site = parser.site()](Machine& machine) {
    const GlobalOperand at = element.on(machine);
    if (!machine.is_live()) return machine.survey->note_bytes(at.data, size_of(at.type), false);
    announce_access(machine, at, CoreKind::Cube, true, site);
    if (machine.kernel.is_undivided() && machine.core.core_kind != CoreKind::Cube) return;
    machine.note_call();
    uint64_t bits = NumberFormat::of(at.type).to_bits(machine[value]);
    access_plainly(at, Access::Write, bits, site);
  });
}

}  // namespace

void add_views(Readers& readers) {
  readers.insert({{"pto.make_tensor_view", read_view},
                  {"pto.partition_view", read_partition},
                  {"pto.get_tensor_view_dim", read_extent},
                  {"pto.addptr", read_pointer_sum},
                  {"pto.load_scalar", read_scalar_load},
                  {"pto.store_scalar", read_scalar_store}});
}

}  // namespace ascsim::isa::text
