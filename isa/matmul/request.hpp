// What a Matmul<> asks of the cube. A request holds all that it needs, so a vector core can send it as it is.
#pragma once

#include <optional>
#include <variant>

#include "ascendc/copy.hpp"
#include "ascendc/library/matmul_object.hpp"
#include "ascsim/machine/product.hpp"
#include "isa/machine/cube/squares.hpp"

namespace ascsim::ascendc {

// A or B, or the scales of one: a matrix with k along one side, and m or n along the other.
struct Operand {
  MatrixPlace place;
  DType type = DType::F16;
  bool has_fractals = false;
  bool has_k_in_lines = true;  // each stored line runs along k
  int64_t pitch = 0;           // ND: the elements of a line. NZ: the lines of a strip
  ScalarOperand constant = {};
  LoadCallback load = nullptr;
  uint64_t version = 0;

  int64_t line() const { return line_elements(type); }
  int64_t bytes_of(int64_t elements) const { return elements * element_bits(type) / 8; }
};

struct Product {
  const MatmulKind* kind = nullptr;
  TCubeTiling tiling;
  MatmulShape part;
  Operand a, b, a_scales, b_scales, bias, scales;
  ScalarOperand scale;
  uint64_t user_info = 0, user_data = 0;

  DType sum_type() const { return a.type == DType::I8 || a.type == DType::I4 ? DType::I32 : DType::F32; }
  int64_t k_steps() const { return ceil_div(part.k, tiling.baseK); }
};

// What one Iterate computes: a base tile of C, over all of k or, for partial output, over one step of it.
struct Tile {
  int64_t row, col;  // in tiles
  int64_t rows, cols;
  int64_t first_k_step, k_steps;
};

// Steps number the tiles in the order of the tiling.
int64_t step_count(const Product& product);
Tile tile_at(const Product& product, int64_t step);
// The first from `step` on that the policy does not leave out, or step_count().
int64_t step_from(const Product& product, int64_t step);

struct Result {
  MatrixPlace place;
  // ND: the elements of a row. NZ: the rows of a strip. With 0, each tile is written densely at the place itself.
  int64_t pitch = 0;
  int64_t atomic = 0;
  Owner partner = Owner::Vector0;
};

// A dense tile's pitch, and where a tile starts in a result, in elements.
int64_t dense_pitch(const Product& product, const Tile& tile, Space space);
int64_t strip_width(const Product& product);
int64_t offset_of(const Product& product, const Tile& tile, int64_t pitch);

struct MatmulRequest {
  enum class Task : uint8_t {
    Multiply,  // one step, whose sums stay in L0C
    Store,     // the sums of that step
    Both,      // one step
    All,
    Copy,
    Nothing,
    Quit
  };

  Task task = Task::Nothing;
  const char* name = "Matmul";
  Site site;
  int object = 0;
  Product product = {};
  int64_t step = 0;
  bool accumulates = false;
  MatrixPlace own_sums = {};
  Result result = {};
  std::variant<BurstCopy, CopyToFractals> copy = BurstCopy{};
  bool wants_answer = false;
  bool is_joint = false;  // both vector cores send it, and it runs once
};

// On the cube.
void prepare_cube(const Product& product, Site site);
void run_on_cube(const MatmulRequest& request);

// Stops the kernel unless the cube can follow the tiling.
void check_tiling(const Product& product, Site site);

}  // namespace ascsim::ascendc
