// Arrays of scalars on a core's stack. Like arithmetic, they take no simulated time.
#include <fmt/format.h>

#include "isa/text/operations/operations.hpp"

namespace ascsim::isa::text {
namespace {

using Kind = Type::Kind;

// An array's value is the slot that declared it, so that loops and calls can pass it on.
void read_declaration(Parser& parser) {
  parser.skip_attributes_to("->");
  const Type type = parser.type_of_kind(Kind::Array);
  int64_t count = 1;
  for (const int64_t extent : type.shape) {
    if (extent < 1 || extent > kMostArrayElements / count)
      parser.reject(fmt::format("needs static extents, and at most {} elements", kMostArrayElements));
    count *= extent;
  }
  if (type.element > DType::F32) parser.reject("holds integers, f16, bf16 or f32");
  parser.emit([count, result = parser.result(type)](Machine& machine) {
    machine.arrays[result].assign(static_cast<size_t>(count), {});
    machine[result].integer = static_cast<int64_t>(result);
  });
}

// `%array[%i, %j]`
class Element {
 public:
  explicit Element(Parser& parser) : array_(parser.operand(Kind::Array)) {
    parser.expect("[");
    for (size_t dim = 0; dim < array_.type.shape.size(); ++dim) {
      if (dim > 0) parser.expect(",");
      indices_.push_back(parser.integer_operand().slot);
    }
    parser.expect("]");
  }

  const Use& array() const { return array_; }
  Type type() const { return {Kind::Number, array_.type.element}; }

  ScalarValue& on(Machine& machine) const {
    int64_t place = 0;
    for (size_t dim = 0; dim < indices_.size(); ++dim) {
      const int64_t index = machine.integer(indices_[dim]), extent = array_.type.shape[dim];
      if (index < 0 || index >= extent)
        machine.fail(fmt::format("the array has no index {}; it has {}", index, extent));
      place = place * extent + index;
    }
    return machine.arrays.at(static_cast<Slot>(machine.integer(array_.slot)))[static_cast<size_t>(place)];
  }

 private:
  Use array_;
  std::vector<Slot> indices_;
};

void read_get(Parser& parser) {
  const Element element(parser);
  parser.skip_attributes_to(":");
  parser.confirm_type(element.array());
  parser.expect("->");
  if (!agree(parser.type(), element.type())) parser.reject(fmt::format("gives {}", spell(element.type())));
  parser.emit([element, result = parser.result(element.type())](Machine& machine) {
    const ScalarValue& held = element.on(machine);
    if (!held.is_set && machine.is_live()) machine.fail("this element was never set; a board would read garbage");
    machine[result] = {.integer = held.integer, .real = held.real};
  });
}

void read_set(Parser& parser) {
  const Element element(parser);
  parser.expect(",");
  const Use value = parser.operand();
  require_type(value, element.type());
  parser.skip_attributes_to(":");
  parser.confirm_types({element.array(), value});
  parser.emit([element, value = value.slot](Machine& machine) {
    element.on(machine) = {machine[value].integer, machine[value].real, true};
  });
}

}  // namespace

void add_arrays(Readers& readers) {
  readers.insert({{"pto.declare_local_array", read_declaration},
                  {"pto.local_array_get", read_get},
                  {"pto.local_array_set", read_set}});
}

}  // namespace ascsim::isa::text
