#include "isa/pto/vector/pass.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ascsim::isa {
namespace {

constexpr int64_t kLongestStride = 255 * kBlockBytes;

}  // namespace

Pass::Pass(Lowering& out, const VectorOperation& operation, Rows dst, Rows a, Rows b)
    : out_(out),
      operation_(operation),
      dst_(dst),
      a_(a),
      b_(b),
      lanes_(std::min(lanes_per_repeat(operation.type), lanes_per_repeat(operation.result_type))) {}

Pass Pass::expanded_by(Expansion expand) const {
  Pass pass = *this;
  pass.expand_ = std::move(expand);
  return pass;
}

bool Pass::can_go_down() const { return std::max({dst_.pitch, a_.pitch, b_.pitch}) <= kLongestStride; }

void Pass::emit_at(int64_t row, int64_t col, int64_t repeats, bool goes_down) const {
  const auto operand = [&](const Rows& rows, DType type) {
    const int64_t bits = element_bits(type);
    return VectorOperand{rows.first + row * rows.pitch + col * bits / 8, 1,
                         (goes_down ? rows.pitch : lanes_ * bits / 8) / kBlockBytes};
  };
  VectorOperation operation = operation_;
  operation.dst = operand(dst_, operation.result_type);
  operation.a = operand(a_, operation.type);
  operation.b = operand(b_, operation.type);
  operation.repeats = repeats;
  expand_ ? expand_(out_, operation) : emit(out_, operation);
}

void Pass::along(int64_t row, int64_t col, int64_t repeats) const { emit_at(row, col, repeats, false); }
void Pass::down(int64_t row, int64_t col, int64_t repeats) const { emit_at(row, col, repeats, true); }

void Pass::counted(const Rectangle& part) const {
  out_.set_count_mode(true);
  out_.set_mask(0, static_cast<uint64_t>(part.cols));
  for (int64_t row = 0; row < part.rows; ++row) along(part.row + row, part.col, 0);
  out_.set_count_mode(false);
  out_.set_full_mask();
}

void Pass::in_one_run(int64_t elements) const {
  const int64_t rest = elements % lanes_;
  along(0, 0, elements / lanes_);
  if (rest == 0) return;
  out_.set_mask_to_first(rest);
  along(0, elements - rest, 1);
  out_.set_full_mask();
}

void Pass::whole_repeats_by_rows(const Rectangle& part) const {
  const int64_t repeats = part.cols / lanes_;
  for (int64_t row = 0; row < part.rows; ++row) {
    for (int64_t done = 0; done < repeats; done += kMostRepeats)
      along(part.row + row, part.col + done * lanes_, std::min(kMostRepeats, repeats - done));
  }
}

void Pass::go_down(const Rectangle& part) const {
  for (int64_t done = 0; done < part.rows; done += can_go_down() ? kMostRepeats : 1)
    emit_at(part.row + done, part.col, can_go_down() ? std::min(kMostRepeats, part.rows - done) : 1, can_go_down());
}

void Pass::strip(const Rectangle& part) const {
  out_.set_mask_to_first(part.cols);
  go_down(part);
  out_.set_full_mask();
}

void Pass::by_strips(const Rectangle& part) const {
  const int64_t rest = part.cols % lanes_;
  for (int64_t col = 0; col < part.cols - rest; col += lanes_) go_down({part.rows, lanes_, part.row, part.col + col});
  if (rest > 0) strip({part.rows, rest, part.row, part.col + part.cols - rest});
}

void Pass::by_rows_and_strip(const Rectangle& part) const {
  const int64_t rest = part.cols % lanes_;
  whole_repeats_by_rows(part);
  if (rest > 0) strip({part.rows, rest, part.row, part.col + part.cols - rest});
}

void require_covers(Lowering& out, const TileOperand& source, const Rectangle& part) {
  if (source.is_absent() || part.rows * part.cols == 0) return;
  if (source.valid_rows >= part.row + part.rows && source.valid_cols >= part.col + part.cols) return;
  const bool leaves_tile = part.row + part.rows > source.rows || part.col + part.cols > source.cols;
  out.report(leaves_tile ? Problem::Kind::Harmful : Problem::Kind::Risky,
             fmt::format("reads {} x {} elements of a source {} is {} x {}; a board takes whatever lies beyond",
                         part.row + part.rows, part.col + part.cols, leaves_tile ? "tile that" : "whose valid shape",
                         leaves_tile ? source.rows : source.valid_rows, leaves_tile ? source.cols : source.valid_cols),
             "give the source and the result the same valid shape");
}

}  // namespace ascsim::isa
