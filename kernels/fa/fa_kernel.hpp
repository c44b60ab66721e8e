// FlashAttention's launcher, and the sizes that its host and device sides share.
#pragma once

#include <cstdint>

namespace fa {

constexpr int kKeyStep = 128;       // keys in one product on the cube
constexpr int kMaxSlots = 15;       // an FFTS counter holds no more
constexpr int kMailboxBytes = 512;  // for each block, through which its cores learn where they run

constexpr int kHeadSizes[] = {64, 128};
constexpr int kBlockRows[] = {32, 64, 128};
constexpr int kTileKeys[] = {128, 256, 512};

// The buffers as the kernel lays them out, whatever the shape.
constexpr int kStepBytes = 32 * 1024;  // one operand of one product, and one slice of scores
constexpr int kL1Bytes = 7 * kStepBytes;
constexpr int kL0Bytes = 2 * kStepBytes;
constexpr int kL0cBytes = 4 * kStepBytes;
constexpr int kUbBytes = 192 * 1024;  // with PTO's own scratch at the end

// The kernel's template arguments. Every combination of the sizes above is built ahead, with FIFOs of fp32.
struct Variant {
  int head;
  int rows;
  int keys;
  bool half_scores;
  bool half_partials;
};

struct Params {
  int32_t matrices;  // batch x heads
  int32_t s0;
  int32_t s1;
  int32_t splits;  // blocks that share the keys of the same rows
  int32_t preload;
  int32_t slots;
  int32_t sync_period;
  int32_t causal;
  int32_t skips_masked;   // tiles wholly above the diagonal are left out
  int32_t longest_first;  // the last rows of all matrices come first
  float scale;
};

struct Buffers {
  // One matrix after the other.
  void* q;  // s0 x head, fp16
  void* k;  // s1 x head, fp16
  void* v;  // s1 x head, fp16
  void* o;  // s0 x head, fp32. With several splits, one for each, and not yet divided by the sums

  // With several splits: matrices x splits x s0, fp32.
  void* maxima;
  void* sums;

  // If given, the rings belong to cores and not to blocks.
  void* mailboxes;

  // For each owner, `slots` slots of rows x tile scores, rows x tile fp16, and rows x head partial outputs.
  void* score_rings;
  void* probability_rings;
  void* partial_rings;

  // All null, or all given: what each tile produced.
  void* debug_scores;         // s0 x s1, fp32
  void* debug_probabilities;  // s0 x s1, fp16
  void* debug_partials;       // tiles x s0 x head, fp32
  void* debug_factors;        // tiles x s0, fp32

  uint64_t ffts;  // from rtGetC2cCtrlAddr
};

// Launches one block for each split of each `variant.rows` rows of Q. Returns false unless the variant was built.
extern "C" bool fa_launch(const Variant& variant, const Params& params, const Buffers& buffers, void* stream);

}  // namespace fa
