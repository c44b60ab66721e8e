#include "isa/matmul/moves.hpp"

#include "ascendc/cube.hpp"

namespace ascsim::ascendc {
namespace {

constexpr int64_t kLongestRow = 65535, kMostRepeats = 255;

bool is_on_950() { return core_registers.architecture == Architecture::A5; }
bool is_of_scales(const Operand& operand) { return operand.type == DType::U16; }

// L1 holds scales with k down the strips, however they are stored.
bool has_k_across(const Operand& operand) { return operand.has_k_in_lines && !is_of_scales(operand); }

Interval lines_of(const Operand& operand, const Window& window) {
  return has_k_across(operand) ? window.side : window.k;
}
Interval depth_of(const Operand& operand, const Window& window) {
  return has_k_across(operand) ? window.k : window.side;
}

// An MX product reads k in steps of 64.
int64_t k_unit(const Product& product, const Operand& operand) {
  return product.kind->is_scaled && !is_of_scales(operand) ? 2 * kScaleGroup : 1;
}

void fill(const Issuer& issuer, const Operand& operand, const InL1& to, ScalarOperand value) {
  const DType type = size_of(operand.type) == 4 ? DType::U32 : DType::U16;
  issue(
      ops::cube_fill,
      {issuer.name, tensor_in(Space::L1, type, to.address), 1, bytes_in_l1(operand, to.window) / kBlockBytes, 0, value},
      issuer.site);
}

void copy_strips(const Issuer& issuer, const Operand& operand, const InL1& to) {
  const Interval lines = lines_of(operand, to.window), depth = depth_of(operand, to.window);
  const int64_t strips = ceil_div(depth.count, operand.line()), gap = operand.pitch - lines.count;
  const int64_t at_once = gap > kLongestRow ? 1 : strips;
  for (int64_t strip = 0; strip < strips; strip += at_once) {
    const int64_t block = (depth.first / operand.line() + strip) * operand.pitch + lines.first;
    issue(ops::burst_copy,
          {issuer.name,
           pointer_to(operand.place, block * kBlockBytes),
           {tensor_in(Space::L1, DType::U8, to.address + strip * to.pitch * kBlockBytes), {.type = DType::U8}},
           BurstCopy::Unit::Blocks,
           at_once,
           lines.count,
           at_once == 1 ? 0 : gap,
           to.pitch - lines.count},
          issuer.site);
  }
}

// Elements of 4 bits move in pairs, as bytes.
void cut_into_strips(const Issuer& issuer, const Product& product, const Operand& operand, const InL1& to) {
  const Interval lines = lines_of(operand, to.window), depth = depth_of(operand, to.window);
  const bool is_by_columns = operand.has_k_in_lines != has_k_across(operand);
  const int64_t packing = has_4_bits(operand.type) ? 2 : 1;
  const DType type = packing == 2 ? DType::U8 : operand.type;
  const bool goes_by_lines = !is_on_950() && product.kind->config.intrinsicsCheck && operand.pitch > kLongestRow;
  const int64_t at_once = goes_by_lines ? 1 : lines.count;
  for (int64_t line = 0; line < lines.count; line += at_once) {
    const int64_t first =
        is_by_columns ? depth.first * operand.pitch + lines.first : (lines.first + line) * operand.pitch + depth.first;
    const int64_t pitch = at_once == 1 && !is_by_columns ? depth.count : operand.pitch;
    issue(ops::copy_to_fractals,
          {issuer.name,
           pointer_to(operand.place, operand.bytes_of(first)),
           {tensor_in(Space::L1, type, to.address + line * kBlockBytes), {.type = type}},
           {1, at_once, ceil_div(depth.count, packing), 0, ceil_div(pitch, packing), to.pitch, 1, 0},
           is_by_columns},
          issuer.site);
  }
}

// A window of a matrix in L1, and where it goes.
struct Feed {
  const Issuer& issuer;
  DType type;
  int64_t address, pitch;  // of the window's first fractal, and the lines of a strip
  int64_t lines, strips;
  Address to;

  CopyEnds ends(int64_t to_fractal, int64_t from_bytes) const {
    return {tensor_in(to.space, type, to.offset + to_fractal * kFractalBytes),
            tensor_in(Space::L1, type, address + from_bytes)};
  }
  int64_t length() const { return ceil_div(lines, kFractalLines); }
};

void feed_on_950(const Feed& feed, bool transposes) {
  const SquareShape square = transposes ? square_of(feed.type) : SquareShape{1, 1};
  const int64_t length = round_up(feed.length(), square.down), strips = round_up(feed.strips, square.across);
  const int64_t to_stride = transposes ? strips / square.across * square.down : length;
  issue(ops::load_strips,
        {feed.issuer.name,
         {},
         feed.ends(0, 0),
         {0, 0, length, strips, feed.pitch / kFractalLines, to_stride, transposes, 0}},
        feed.issuer.site);
}

// L0B takes strips as L1 has them.
void feed_strips(const Feed& feed) {
  const bool is_solid = feed.pitch == feed.length() * kFractalLines && feed.length() * feed.strips <= kMostRepeats;
  for (int64_t strip = 0; strip < (is_solid ? 1 : feed.strips); ++strip) {
    issue(ops::load_series,
          {feed.issuer.name,
           {},
           feed.ends(strip * feed.length(), strip * feed.pitch * kBlockBytes),
           {0, feed.length() * (is_solid ? feed.strips : 1), 1, 0, 0, false, 0}},
          feed.issuer.site);
  }
}

// To the load from image to column, a matrix is one row of pixels.
void feed_as_image(const Feed& feed, bool transposes) {
  const int64_t cols = feed.strips * line_elements(feed.type);
  const uint8_t no_pads[4] = {};
  const ImageLoad load{.cols = cols, .rows = feed.length() * kFractalLines, .channels = cols, .transposes = transposes};
  issue(ops::load_image, {feed.issuer.name, {}, feed.ends(0, 0), {load, true, feature_map_of(1, feed.pitch, no_pads)}},
        feed.issuer.site);
}

// A square is as many lines of k as a strip is wide.
void feed_squares(const Feed& feed) {
  const int64_t side = line_elements(feed.type), parts = square_of(feed.type).fractals();
  const int64_t deep = ceil_div(feed.lines, side);
  const bool is_left = feed.to.space == Space::L0a;
  for (int64_t i = 0; i < (is_left ? feed.strips : deep); ++i) {
    const CubeLoad<AscendC::LoadData2dTransposeParamsV2> load =
        is_left ? decltype(load){feed.issuer.name,
                                 {},
                                 feed.ends(i * parts * deep, i * feed.pitch * kBlockBytes),
                                 {0, deep, 1, 0, deep - 1, 0}}
                : decltype(load){feed.issuer.name,
                                 {},
                                 feed.ends(i * parts * feed.strips, i * side * kBlockBytes),
                                 {0, feed.strips, feed.pitch / side, parts - 1, 0, 0}};
    issue(ops::load_squares, load, feed.issuer.site);
  }
}

}  // namespace

int64_t padded_side(const Operand& operand, int64_t side) {
  return round_up(side, operand.has_k_in_lines ? kFractalLines : std::max(kFractalLines, operand.line()));
}

int64_t pitch_in_l1(const Operand& operand, const Window& window) {
  if (is_of_scales(operand)) return window.k.count;
  const bool is_floating = operand.type != DType::I8 && size_of(operand.type) == 1;
  const int64_t unit = operand.has_k_in_lines ? kFractalLines
                       : is_floating          ? 2 * kScaleGroup
                                              : std::max(kFractalLines, operand.line());
  return round_up(lines_of(operand, window).count, unit);
}

int64_t bytes_in_l1(const Operand& operand, const Window& window) {
  const int64_t unit = is_8_bit_float(operand.type) ? 2 * kScaleGroup : std::max(kFractalLines, operand.line());
  return pitch_in_l1(operand, window) * operand.bytes_of(round_up(depth_of(operand, window).count, unit));
}

void load_into_l1(const Issuer& issuer, const Product& product, const Operand& operand, const InL1& to) {
  if (operand.constant.is_present) return fill(issuer, operand, to, operand.constant);
  if (to.window.k.count % k_unit(product, operand) != 0) {
    fill(issuer, operand, to, {0, true});
    issuer.barrier(Pipe::Mte2);
  }
  if (operand.load == nullptr)
    return operand.has_fractals ? copy_strips(issuer, operand, to) : cut_into_strips(issuer, product, operand, to);

  const bool is_left = &operand == &product.a;
  const auto [side, k] = to.window;
  const auto side_tile = static_cast<int>(side.first / (is_left ? product.tiling.baseM : product.tiling.baseN)),
             k_tile = static_cast<int>(k.first / product.tiling.baseK);
  const AscendC::LocalTensor<int8_t> tensor(AscendC::TPosition::A1, static_cast<uint64_t>(to.address),
                                            static_cast<uint32_t>(bytes_in_l1(operand, to.window)));
  operand.load(tensor, pointer_to(operand.place, 0).data, is_left ? side_tile : k_tile, is_left ? k_tile : side_tile,
               static_cast<int>(is_left ? side.count : k.count), static_cast<int>(is_left ? k.count : side.count),
               product.user_info, product.user_data);
}

void load_into_l0(const Issuer& issuer, const Operand& operand, const InL1& from, const Window& window,
                  const Address& to) {
  const Interval lines = lines_of(operand, window), depth = depth_of(operand, window);
  const int64_t strip = (depth.first - depth_of(operand, from.window).first) / operand.line();
  const int64_t block = strip * from.pitch + lines.first - lines_of(operand, from.window).first;
  const Feed feed{issuer,     operand.type, from.address + block * kBlockBytes,
                  from.pitch, lines.count,  ceil_div(depth.count, operand.line()),
                  to};
  const bool transposes = !operand.has_k_in_lines;
  if (is_on_950()) return feed_on_950(feed, transposes);
  if (transposes && size_of(operand.type) == 1) return feed_squares(feed);
  transposes || to.space == Space::L0a ? feed_as_image(feed, transposes) : feed_strips(feed);
}

void load_scales_into_l0(const Issuer& issuer, const InL1& from, const Window& window, const Address& operand) {
  issue(ops::load_scales,
        {issuer.name,
         {},
         {tensor_in(operand.space, DType::U8, operand.offset), tensor_in(Space::L1, DType::U8, from.address)},
         {(window.side.first - from.window.side.first) / kFractalLines, window.k.first - from.window.k.first,
          ceil_div(window.side.count, kFractalLines), window.k.count, from.pitch, window.k.count}},
        issuer.site);
}

}  // namespace ascsim::ascendc
