// One core's part of the GEMM of probe-schedule.
#include "cube_moves.hpp"
#include "tile_order.hpp"

namespace probes {

// Buffers that a writer fills and a reader empties in turn, with a flag each way for each.
template <pipe_t Writer, pipe_t Reader>
class Ring {
 public:
  AICORE Ring(int buffers, int first_id) : buffers_(buffers), first_id_(first_id) {}

  AICORE void open() const {
    for (int buffer = 0; buffer < buffers_; ++buffer) set_flag(Reader, Writer, id(buffer));
  }
  AICORE void close() const {
    for (int buffer = 0; buffer < buffers_; ++buffer) wait_flag(Reader, Writer, id(buffer));
  }

  AICORE int to_write() const { return to_write_; }
  AICORE int to_read() const { return to_read_; }

  AICORE void wait_until_free() const { wait_flag(Reader, Writer, id(to_write_)); }
  AICORE void mark_full() {
    set_flag(Writer, Reader, id(to_write_));
    pass();
  }
  // In place of mark_full, where a later flag of the writer covers this buffer too.
  AICORE void pass() { to_write_ = (to_write_ + 1) % buffers_; }

  AICORE void wait_until_full() const { wait_flag(Writer, Reader, id(to_read_)); }
  AICORE void mark_free() {
    set_flag(Reader, Writer, id(to_read_));
    to_read_ = (to_read_ + 1) % buffers_;
  }

 private:
  AICORE event_t id(int buffer) const { return event(first_id_ + buffer); }

  int buffers_;
  int first_id_;
  int to_write_ = 0;
  int to_read_ = 0;
};

struct Operands {
  __gm__ half* a;
  __gm__ half* b;
  __gm__ half* c;
  __gm__ half* a_scales;
  __gm__ half* b_scales;
};

class ScheduledGemm {
 public:
  AICORE ScheduledGemm(const Schedule& schedule, const Operands& operands) : plan_(schedule), global_(operands) {}

  AICORE void run() {
    // With this bit the cube finishes its sums in the order in which FixPipe reads them.
    constexpr int kByRowsBit = 51;
    if (plan_.unit_flag) set_ctrl(sbitset1(get_ctrl(), kByRowsBit));
    for_each_ring([](const auto& ring) { ring.open(); });
    OutputTile tile = tile_of_round(plan_, 0);
    if (plan_.preloads && tile.cols != 0) load_pair(tile, 0);
    for (int round = 1; tile.cols != 0; ++round) {
      const OutputTile next = tile_of_round(plan_, round);
      compute(tile, next);
      tile = next;
    }
    for_each_ring([](const auto& ring) { ring.close(); });
    if (plan_.unit_flag) set_ctrl(sbitset0(get_ctrl(), kByRowsBit));
  }

 private:
  static constexpr int kScaledPerWord = 2 * kScaleGroup;

  AICORE bool is_scaled() const { return plan_.input == Input::MxFp4; }
  AICORE bool is_paired() const { return plan_.flags == Flags::Paired; }
  AICORE bool is_inserted() const { return plan_.flags == Flags::Inserted; }
  // Paired scales that are as deep as their data need no flags of their own.
  AICORE bool has_scale_ring() const { return is_scaled() && plan_.a_scales.depth != plan_.a.depth; }
  AICORE int words(int elements) const { return is_scaled() ? elements / 4 : elements; }
  AICORE bool ends_chunk(const Chunks& chunks, int k) const { return (k + plan_.tile_k) % chunks.depth == 0; }

  template <typename Action>
  AICORE void for_each_ring(Action action) const {
    action(of_a_);
    if (!is_paired()) action(of_b_);
    if (has_scale_ring()) action(of_scales_);
    action(l0_);
    if (!plan_.unit_flag) action(sums_);
  }

  // The second pipe waits for all that the first has been given.
  AICORE static void drain(pipe_t first, pipe_t second) {
    set_flag(first, second, EVENT_ID7);
    wait_flag(first, second, EVENT_ID7);
  }

  AICORE void compute(const OutputTile& tile, const OutputTile& next) {
    if (!plan_.unit_flag) sums_.wait_until_free();
    for (int k = 0; k < plan_.k; k += plan_.tile_k) {
      if (!is_paired()) {
        load_separately(tile, k);
      } else if (k % plan_.a.depth == 0) {
        const int wanted = plan_.preloads ? k + plan_.a.depth : k;
        if (wanted < plan_.k || next.cols != 0) load_pair(wanted < plan_.k ? tile : next, wanted % plan_.k);
      }
      move_operands(tile, k);
      add_product(tile, k);
    }
    store(tile);
  }

  AICORE void load_a(int buffer, const OutputTile& tile, int k) const {
    load_rows(plan_.a.at[buffer], global_.a + int64_t{tile.row} * words(plan_.k) + words(k), plan_.tile_m,
              words(plan_.a.depth), words(plan_.k));
  }

  AICORE void load_b(int buffer, const OutputTile& tile, int k) const {
    const int to = plan_.b.at[buffer], depth = plan_.b.depth;
    const int64_t col = tile.col;
    if (plan_.b_layout == LayoutOfB::NByK)
      load_rows(to, global_.b + col * words(plan_.k) + words(k), tile.cols, words(depth), words(plan_.k));
#if __NPU_ARCH__ != 2201
    if (plan_.b_layout == LayoutOfB::KByN)
      load_rows(to, global_.b + int64_t{k} * plan_.n + col, depth, tile.cols, plan_.n);
    if (plan_.b_layout == LayoutOfB::Fractals)
      load_strips(to, global_.b + col * plan_.k + k * kSide, tile.cols / kSide, depth, plan_.k);
#endif
  }

  AICORE void load_pair(const OutputTile& tile, int k) {
    if (!has_scale_ring()) of_a_.wait_until_free();
#if __NPU_ARCH__ != 2201
    if (is_scaled() && k % plan_.a_scales.depth == 0) {
      if (has_scale_ring()) of_scales_.wait_until_free();
      const int buffer = (has_scale_ring() ? of_scales_ : of_a_).to_write();
      const int pitch = plan_.k / kScaledPerWord, length = plan_.a_scales.depth / kScaledPerWord;
      const auto first = [&](int64_t line) { return line * pitch + k / kScaledPerWord; };
      load_scales(plan_.a_scales.at[buffer], global_.a_scales + first(tile.row), plan_.tile_m, length, pitch);
      load_scales(plan_.b_scales.at[buffer], global_.b_scales + first(tile.col), tile.cols, length, pitch);
      of_scales_.pass();
    }
#endif
    if (has_scale_ring()) of_a_.wait_until_free();
    load_a(of_a_.to_write(), tile, k);
    load_b(of_a_.to_write(), tile, k);
    of_a_.mark_full();
  }

  // An inserted flag that crosses a turn of the loop over A's chunks stands at the end of the turn, so it covers all of
  // its pipe's work. Within a tile the next chunk of A is still loaded before that.
  AICORE void load_separately(const OutputTile& tile, int k) {
    if (k % plan_.a.depth == 0) {
      if (is_inserted() && k == 0) drain(PIPE_MTE1, PIPE_MTE2);
      if (is_inserted()) pipe_barrier(PIPE_MTE2);
      of_a_.wait_until_free();
      load_a(of_a_.to_write(), tile, k);
      of_a_.mark_full();
      if (is_inserted() && k != 0) drain(PIPE_MTE1, PIPE_MTE2);
      if (is_inserted()) drain(PIPE_M, PIPE_MTE1);
    }
    if (k % plan_.b.depth == 0) {
      of_b_.wait_until_free();
      load_b(of_b_.to_write(), tile, k);
      of_b_.mark_full();
    }
  }

  AICORE void move_operands(const OutputTile& tile, int k) {
    const int to = l0_.to_write() * plan_.second_in_l0;
    const auto slice = [&](const Chunks& chunks, int buffer, int lines, int per_word) {
      return Slice{
          to, chunks.at[buffer], lines, chunks.depth / per_word, k % chunks.depth / per_word, plan_.tile_k / per_word};
    };
    const int per_word = is_scaled() ? 4 : 1;
    const Slice left = slice(plan_.a, of_a_.to_read(), plan_.tile_m, per_word);
    const Slice right = slice(plan_.b, (is_paired() ? of_a_ : of_b_).to_read(), tile.cols, per_word);

    if (left.first_word == 0) of_a_.wait_until_full();
    l0_.wait_until_free();
    if (is_inserted() && k % plan_.a.depth == plan_.buffers * plan_.tile_k) pipe_barrier(PIPE_MTE1);
    move_left(left);
    if (!is_paired() && ends_chunk(plan_.a, k)) of_a_.mark_free();
    if (!is_paired() && right.first_word == 0) of_b_.wait_until_full();
    if (plan_.b_layout == LayoutOfB::NByK) move_right(right);
#if __NPU_ARCH__ != 2201
    if (plan_.b_layout != LayoutOfB::NByK) move_right_transposing(right);
    if (is_scaled()) {
      const int buffer = (has_scale_ring() ? of_scales_ : of_a_).to_read();
      move_scales(slice(plan_.a_scales, buffer, plan_.tile_m, kScaledPerWord),
                  slice(plan_.b_scales, buffer, tile.cols, kScaledPerWord));
    }
#endif
    l0_.mark_full();
    if (ends_chunk(plan_.b, k)) (is_paired() ? of_a_ : of_b_).mark_free();
    if (has_scale_ring() && ends_chunk(plan_.a_scales, k)) of_scales_.mark_free();
  }

  AICORE void add_product(const OutputTile& tile, int k) {
    const int side = l0_.to_read() * plan_.second_in_l0;
    const UnitFlag flag = !plan_.unit_flag ? kNoUnitFlag : k + plan_.tile_k == plan_.k ? kLastOfTile : kMoreToCome;
    l0_.wait_until_full();
    if (is_inserted() && plan_.buffers > 1) pipe_barrier(PIPE_M);
    multiply(plan_.input, side, side, plan_.tile_m, plan_.tile_k, tile.cols, flag, k == 0);
    l0_.mark_free();
  }

  AICORE void store(const OutputTile& tile) {
    __gm__ half* first = global_.c + int64_t{tile.row} * plan_.n + tile.col;
    const UnitFlag flag = plan_.unit_flag ? kLastOfTile : kNoUnitFlag;
    if (!plan_.unit_flag) {
      sums_.mark_full();
      sums_.wait_until_full();
    }
    if (plan_.input == Input::F16) {
      store_sums(first, plan_.tile_m, tile.cols, plan_.n, flag);
    } else {
      store_sums(reinterpret_cast<__gm__ bfloat16_t*>(first), plan_.tile_m, tile.cols, plan_.n, flag);
    }
    if (!plan_.unit_flag) sums_.mark_free();
  }

  Schedule plan_;
  Operands global_;
  Ring<PIPE_MTE2, PIPE_MTE1> of_a_{plan_.buffers, 0};  // and of B, if they are paired
  Ring<PIPE_MTE2, PIPE_MTE1> of_b_{plan_.buffers, 2};
  Ring<PIPE_MTE2, PIPE_MTE1> of_scales_{plan_.buffers, 4};
  Ring<PIPE_MTE1, PIPE_M> l0_{plan_.buffers, 0};
  Ring<PIPE_M, PIPE_FIX> sums_{1, 0};
};

__global__ AICORE void scheduled_gemm(Schedule schedule, __gm__ half* a, __gm__ half* b, __gm__ half* c,
                                      __gm__ half* a_scales, __gm__ half* b_scales) {
  ScheduledGemm(schedule, {a, b, c, a_scales, b_scales}).run();
}

void launch_schedule(const Schedule& schedule, int blocks, const Matrices& matrices) {
  const auto words = [](void* data) { return static_cast<half*>(data); };
  // clang-format off
  scheduled_gemm<<<blocks, nullptr, nullptr>>>(schedule, words(matrices.a), words(matrices.b), words(matrices.c),
                                               words(matrices.a_scales), words(matrices.b_scales));
  // clang-format on
}

}  // namespace probes
