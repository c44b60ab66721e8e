#include "isa/matmul/l1_store.hpp"

#include <algorithm>
#include <span>

#include "isa/matmul/library_code.hpp"

namespace ascsim::ascendc {

void L1Store::adopt(const StorePlan& plan, int64_t turn) {
  plan_ = plan;
  std::fill_n(chunks_.begin(), plan.buffers, Chunk{.last_read = turn});
}

Window L1Store::chunk_around(const Window& whole, const Window& window) const {
  const auto around = [](int64_t place, int64_t size, int64_t end) {
    const int64_t first = place / size * size;
    return Interval{first, std::min(size, end - first)};
  };
  return {around(window.side.first, plan_.side, whole.side.count), around(window.k.first, plan_.k, whole.k.count)};
}

L1Store::Chunk* L1Store::find(const Operand& operand, const Window& chunk) {
  for (Chunk& held : std::span(chunks_).first(static_cast<size_t>(plan_.buffers))) {
    if (held.place.window == chunk && held.source == operand.place.address && held.version == operand.version)
      return &held;
  }
  return nullptr;
}

L1Store::Chunk& L1Store::least_wanted() {
  return *std::ranges::min_element(chunks_.begin(), chunks_.begin() + plan_.buffers, {}, &Chunk::last_wanted);
}

void L1Store::request(const Issuer& issuer, const Product& product, const Operand& operand, const Window& whole,
                      const Window& window, L1Turns& turns) {
  if (plan_.buffers == 0) return;
  const Window wanted = chunk_around(whole, window);
  if (Chunk* held = find(operand, wanted)) {
    held->last_wanted = turns.next();
    return;
  }
  issuer.compute(library_code_of(product).of_load);
  Chunk& chunk = least_wanted();
  turns.let_load_overwrite(issuer, chunk.last_read);
  const InL1 place{plan_.first + (&chunk - chunks_.data()) * plan_.stride, wanted, pitch_in_l1(operand, wanted)};
  load_into_l1(issuer, product, operand, place);
  chunk = {place, operand.place.address, operand.version, 0, turns.next(), issuer.announce(Pipe::Mte2, Pipe::Mte1)};
}

InL1 L1Store::take(const Issuer& issuer, const Operand& operand, const Window& whole, const Window& window,
                   L1Turns& turns) {
  if (plan_.buffers == 0) return {static_cast<int64_t>(operand.place.address), whole, operand.pitch};
  Chunk& chunk = *find(operand, chunk_around(whole, window));
  if (chunk.ready_flag >= 0) issuer.await(Pipe::Mte2, Pipe::Mte1, std::exchange(chunk.ready_flag, -1));
  chunk.last_read = chunk.last_wanted = turns.next();
  return chunk.place;
}

void L1Store::make_room(const Issuer& issuer, L1Turns& turns) {
  if (plan_.buffers > 1) turns.let_load_overwrite(issuer, least_wanted().last_read);
}

}  // namespace ascsim::ascendc
