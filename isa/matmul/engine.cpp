// The cube's side of Matmul<>. All objects of a core share its buffers and take turns in them.
//
// No flag is left pending between two calls, but for those from the cube to MTE1, which a TPipe keeps set for this.
#include <deque>
#include <numeric>

#include "ascendc/cube.hpp"
#include "isa/matmul/layout.hpp"
#include "isa/matmul/library_code.hpp"
#include "isa/matmul/results.hpp"

namespace ascsim::ascendc {
namespace {

constexpr int kBiasFlag = 2;
// The cube overlaps products of fewer fractals of C than this, even where one adds to the other.
constexpr int64_t kFractalsThatKeepOrder = 10;

// What a buffer holds.
struct Held {
  Window window;
  uint64_t source = 0, version = 0;

  bool operator==(const Held&) const = default;
};

Held held_of(const Operand& operand, const Window& window) { return {window, operand.place.address, operand.version}; }

// L0A or L0B.
struct OperandBuffer {
  Space space;
  int64_t half = 0;
  Held held = {};

  Address address() const { return {half * kL0Bytes / 2, space}; }
};

class Engine {
 public:
  void reserve(const Product& product, Site site);
  void run(const MatmulRequest& request);

 private:
  void adopt(const Issuer& issuer, const Product& product);
  void multiply(const Issuer& issuer, const MatmulRequest& request, const Tile& tile, const Tile* following);
  void request_chunks(const Issuer& issuer, const Product& product, const Tile& tile, int64_t k_step);
  void load_ahead(const Issuer& issuer, const Product& product, const Tile& tile, int64_t turn, const Tile* following);
  void load_bias(const Issuer& issuer, const Product& product, const Tile& tile);
  void feed(const Issuer& issuer, const Product& product, Feeding which, const Tile& tile, int64_t k_step);
  void feed_both(const Issuer& issuer, const Product& product, const Tile& tile, int64_t k_step);
  void claim_sums(const Issuer& issuer, const MatmulRequest& request, const Tile& tile);
  void store(const Issuer& issuer, const MatmulRequest& request, const Tile& tile, const Result& result);

  int64_t l1_first_ = 0, l1_end_ = 0;
  BufferLayout layout_;
  L1Turns turns_;
  std::array<L1Store, kFeedings.size()> stores_;
  std::array<OperandBuffer, 2> l0_ = {{{Space::L0a}, {Space::L0b}}};
  int phase_ = 0;
  bool has_new_layout_ = true;
  Held bias_, scales_;
  int64_t bias_read_ = 0;
  Sums sums_;
  bool has_two_sums_ = false, is_l0c_being_read_ = false;
};

// Cores that share an operand start at different places along k, if the configuration says so.
int64_t k_step_at(const Product& product, const Tile& tile, int64_t turn) {
  const int64_t run = std::lcm<int64_t>(product.tiling.stepKa, product.tiling.stepKb);
  const bool staggers = product.kind->config.enableKdimReorderLoad && tile.k_steps > run;
  const int64_t shift = staggers ? core_registers.block_idx % (tile.k_steps / run) * run : 0;
  return tile.first_k_step + (turn + shift) % tile.k_steps;
}

void Engine::reserve(const Product& product, Site site) {
  Arena& arena = current_pipe("Matmul", site).arena;
  const int64_t next = arena.next(Space::L1);
  if (next >= l1_end_ && lay_out(product, l1_first_).l1_end <= l1_end_) return;
  if (next != l1_end_) l1_first_ = round_up(next, kFractalBytes);
  l1_end_ = lay_out(product, l1_first_).l1_end;
  arena.set_next(Space::L1, static_cast<uint32_t>(l1_end_));
}

void Engine::adopt(const Issuer& issuer, const Product& product) {
  const BufferLayout layout = lay_out(product, l1_first_);
  if (layout == layout_) return;
  if (layout.l1_end > l1_end_) reserve(product, issuer.site);
  layout_ = lay_out(product, l1_first_);
  bias_read_ = turns_.next();
  for (const Feeding which : kFeedings) stores_[index_of(which)].adopt(layout_.stores[index_of(which)], bias_read_);
  if (scales_ != Held{}) issuer.hand_over(Pipe::Fix, Pipe::Mte2);
  bias_ = scales_ = l0_[0].held = l0_[1].held = {};
  has_new_layout_ = true;
}

void Engine::request_chunks(const Issuer& issuer, const Product& product, const Tile& tile, int64_t k_step) {
  for (const Feeding which : kFeedings) {
    stores_[index_of(which)].request(issuer, product, operand_of(product, which), whole_of(product, which),
                                     window_of(product, which, tile, k_step), turns_);
  }
}

// As MTE1 enters a chunk, MTE2 is given the next.
void Engine::load_ahead(const Issuer& issuer, const Product& product, const Tile& tile, int64_t turn,
                        const Tile* following) {
  for (const Feeding which : {Feeding::B, Feeding::A, Feeding::ScalesOfB, Feeding::ScalesOfA}) {
    L1Store& store = stores_[index_of(which)];
    const auto window_at = [&](const Tile& of, int64_t at) {
      return window_of(product, which, of, k_step_at(product, of, at));
    };
    const auto chunk_at = [&](int64_t at) { return window_at(tile, at).k.first / store.plan().k; };
    if (store.plan().buffers < 2 || (turn > 0 && chunk_at(turn - 1) == chunk_at(turn))) continue;
    store.make_room(issuer, turns_);
    int64_t ahead = turn + 1;
    while (ahead < tile.k_steps && chunk_at(ahead) == chunk_at(turn)) ++ahead;
    if (ahead == tile.k_steps && following == nullptr) continue;
    store.request(issuer, product, operand_of(product, which), whole_of(product, which),
                  ahead < tile.k_steps ? window_at(tile, ahead) : window_at(*following, 0), turns_);
  }
}

void Engine::load_bias(const Issuer& issuer, const Product& product, const Tile& tile) {
  const Operand& bias = product.bias;
  const Interval cols{tile.col * product.tiling.baseN, tile.cols};
  if (std::exchange(bias_, held_of(bias, {cols, {}})) == bias_) return;
  int64_t address = static_cast<int64_t>(bias.place.address) + bias.bytes_of(cols.first);
  if (bias.place.space == Space::Gm) {
    turns_.let_load_overwrite(issuer, bias_read_);
    load_row(issuer, bias, cols, address = layout_.bias);
    issuer.hand_over(Pipe::Mte2, Pipe::Mte1);
  }
  // The flag is set anew here, so that it covers every product so far.
  issuer.wait(Pipe::Cube, Pipe::Mte1, kBiasFlag);
  issuer.set(Pipe::Cube, Pipe::Mte1, kBiasFlag);
  issuer.wait(Pipe::Cube, Pipe::Mte1, kBiasFlag);
  issue(ops::burst_copy,
        {issuer.name,
         {},
         {tensor_in(Space::Bias, product.sum_type(), 0), tensor_in(Space::L1, bias.type, address)},
         BurstCopy::Unit::Elements,
         1,
         round_up(padded_side(product.b, cols.count), 2 * kBlockBytes / size_of(bias.type))},
        issuer.site);
  issuer.set(Pipe::Cube, Pipe::Mte1, kBiasFlag);
  bias_read_ = turns_.next();
}

void Engine::feed(const Issuer& issuer, const Product& product, Feeding which, const Tile& tile, int64_t k_step) {
  const Operand& operand = operand_of(product, which);
  Window window = window_of(product, which, tile, k_step);
  const InL1 place = stores_[index_of(which)].take(issuer, operand, whole_of(product, which), window, turns_);
  const Address to = l0_[is_left(which) ? 0 : 1].address();
  if (which >= Feeding::ScalesOfA) return load_scales_into_l0(issuer, place, window, to);
  if (product.kind->is_scaled) window.k.count = round_up(window.k.count, 2 * kScaleGroup);
  load_into_l0(issuer, operand, place, window, to);
}

// Flag `phase_` comes from the product before the last, and the other one from the last.
void Engine::feed_both(const Issuer& issuer, const Product& product, const Tile& tile, int64_t k_step) {
  issuer.wait(Pipe::Cube, Pipe::Mte1, phase_);
  bool has_waited_for_last = false;
  for (const Feeding which : {Feeding::A, Feeding::B}) {
    const bool left = which == Feeding::A;
    OperandBuffer& buffer = l0_[index_of(which)];
    Held wanted = held_of(operand_of(product, which), window_of(product, which, tile, k_step));
    wanted.version += (left ? product.a_scales : product.b_scales).version << 32;
    if (std::exchange(buffer.held, wanted) == wanted) continue;
    const bool has_halves = (left ? product.tiling.dbL0A : product.tiling.dbL0B) == 2 &&
                            (left ? layout_.l0a_bytes : layout_.l0b_bytes) <= kL0Bytes / 2;
    if ((!has_halves || has_new_layout_) && !std::exchange(has_waited_for_last, true))
      issuer.wait(Pipe::Cube, Pipe::Mte1, 1 - phase_);
    buffer.half = has_halves ? 1 - buffer.half : 0;
    feed(issuer, product, which, tile, k_step);
    if (product.kind->is_scaled) feed(issuer, product, left ? Feeding::ScalesOfA : Feeding::ScalesOfB, tile, k_step);
  }
  has_new_layout_ = false;
  issuer.hand_over(Pipe::Mte1, Pipe::Cube);
  if (has_waited_for_last) issuer.set(Pipe::Cube, Pipe::Mte1, 1 - phase_);
}

void Engine::claim_sums(const Issuer& issuer, const MatmulRequest& request, const Tile& tile) {
  const Product& product = request.product;
  const Sums before = sums_;
  sums_.rows = padded_side(product.a, tile.rows);
  sums_.cols = padded_side(product.b, tile.cols);
  if (request.own_sums.is_given()) sums_.address = static_cast<int64_t>(request.own_sums.address);
  // FixPipe must read all that the cube marks, and only once.
  const bool may_go_on = request.task == MatmulRequest::Task::Multiply && step_count(product) == 1;
  sums_.has_unit_flag = product.kind->config.enUnitFlag && !request.own_sums.is_given() && !may_go_on &&
                        !request.accumulates && product.kind->store == nullptr && is_stored_whole(product, tile, sums_);
  if (request.own_sums.is_given() || request.accumulates) {
    if (std::exchange(is_l0c_being_read_, false)) issuer.hand_over(Pipe::Fix, Pipe::Cube);
    return;
  }
  const bool has_two = product.tiling.dbL0C == 2 && layout_.l0c_bytes <= l0c_bytes() / 2 && !sums_.has_unit_flag;
  sums_.address = has_two && before.address == 0 ? l0c_bytes() / 2 : 0;
  const bool is_ordered = has_two ? has_two_sums_ : before.has_unit_flag && sums_.has_unit_flag;
  has_two_sums_ = has_two;
  if (!is_ordered && std::exchange(is_l0c_being_read_, false)) issuer.hand_over(Pipe::Fix, Pipe::Cube);
}

void Engine::multiply(const Issuer& issuer, const MatmulRequest& request, const Tile& tile, const Tile* following) {
  const Product& product = request.product;
  const bool starts = !request.accumulates,
             adds_bias = starts && tile.first_k_step == 0 && product.bias.place.is_given();
  claim_sums(issuer, request, tile);
  const bool is_small = sums_.rows * sums_.cols < kFractalsThatKeepOrder * kFractalLines * kFractalLines;
  const int half_step = library_code_of(product).of_step / 2;
  for (int64_t turn = 0; turn < tile.k_steps; ++turn) {
    const int64_t k_step = k_step_at(product, tile, turn);
    request_chunks(issuer, product, tile, k_step);
    if (turn == 0 && adds_bias) load_bias(issuer, product, tile);
    load_ahead(issuer, product, tile, turn, following);
    issuer.compute(half_step);
    feed_both(issuer, product, tile, k_step);
    issuer.compute(half_step);

    const int64_t k = window_of(product, Feeding::A, tile, k_step).k.count;
    const UnitFlag flag = !sums_.has_unit_flag      ? UnitFlag::Off
                          : turn + 1 < tile.k_steps ? UnitFlag::Keep
                                                    : UnitFlag::Flip;
    // With an m of 1 the cube would take A for a plain row.
    const auto extent = [](int64_t count, int64_t padded) { return padded - count < kFractalLines ? count : padded; };
    AscendC::MmadParams params(std::max<int64_t>(extent(tile.rows, sums_.rows), 2), extent(tile.cols, sums_.cols),
                               product.kind->is_scaled ? round_up(k, 2 * kScaleGroup) : k, index_of(flag), false,
                               turn == 0 && starts && !adds_bias);
    params.kDirectionAlign = product.a.type == DType::F32 && !product.a.has_k_in_lines;
    issue(ops::multiplication,
          {issuer.name, tensor_in(Space::L0c, product.sum_type(), sums_.address),
           tensor_in(Space::L0a, product.a.type, l0_[0].address().offset),
           tensor_in(Space::L0b, product.b.type, l0_[1].address().offset),
           turn == 0 && adds_bias ? tensor_in(Space::Bias, product.sum_type(), 0) : Tensor{}, params,
           product.kind->is_scaled},
          issuer.site);
    if (is_small) issuer.barrier(Pipe::Cube);
    issuer.set(Pipe::Cube, Pipe::Mte1, std::exchange(phase_, 1 - phase_));
  }
}

void Engine::store(const Issuer& issuer, const MatmulRequest& request, const Tile& tile, const Result& result) {
  const Product& product = request.product;
  const Operand& scales = product.scales;
  const Interval cols{tile.col * product.tiling.baseN, tile.cols};
  const bool loads_scales = scales.place.is_given() && scales.place.space == Space::Gm;
  if (loads_scales && std::exchange(scales_, held_of(scales, {cols, {}})) != scales_) {
    turns_.let_load_overwrite(issuer, bias_read_);
    issuer.hand_over(Pipe::Fix, Pipe::Mte2);
    load_row(issuer, scales, cols, layout_.scales);
    issuer.hand_over(Pipe::Mte2, Pipe::Fix);
  }
  // The next tile takes the other half of L0C, so it waits only for the stores before this one.
  if (has_two_sums_ && is_l0c_being_read_) issuer.hand_over(Pipe::Fix, Pipe::Cube);
  if (!sums_.has_unit_flag) issuer.hand_over(Pipe::Cube, Pipe::Fix);
  store_sums(issuer, product, tile, sums_, result,
             loads_scales ? layout_.scales : static_cast<int64_t>(scales.place.address) + scales.bytes_of(cols.first));
  is_l0c_being_read_ = true;
}

void Engine::run(const MatmulRequest& request) {
  using enum MatmulRequest::Task;
  const Issuer issuer{request.name, request.site};
  const Product& product = request.product;
  if (request.task != Store) adopt(issuer, product);
  if (request.task != All) {
    const Tile tile = tile_at(product, request.step);
    if (request.task != Store) multiply(issuer, request, tile, nullptr);
    if (request.task != Multiply) store(issuer, request, tile, request.result);
    return;
  }
  Result result = request.result;
  for (int64_t step = step_from(product, 0), count = step_count(product); step < count;) {
    const Tile tile = tile_at(product, step);
    step = step_from(product, step + 1);
    const bool preloads = product.kind->config.doMTE2Preload != 0 && step < count;
    const Tile following = preloads ? tile_at(product, step) : tile;
    multiply(issuer, request, tile, preloads ? &following : nullptr);
    store(issuer, request, tile, result);
    if (result.pitch == 0)
      result.place.address += static_cast<uint64_t>(dense_bytes(product, tile, result.place.space));
  }
}

// An engine lasts for one block. They are kept apart from the kernel's objects, any of which may go first.
Engine& engine() {
  static std::deque<Engine> engines;
  void*& current = core_registers.globals.matmul;
  if (current == nullptr) {
    const auto core = static_cast<size_t>(core_registers.ai_core);
    if (engines.size() <= core) engines.resize(core + 1);
    current = &(engines[core] = {});
  }
  return *static_cast<Engine*>(current);
}

}  // namespace

void prepare_cube(const Product& product, Site site) { engine().reserve(product, site); }
void run_on_cube(const MatmulRequest& request) { engine().run(request); }

}  // namespace ascsim::ascendc
