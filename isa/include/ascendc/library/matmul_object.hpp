// A Matmul<> without its C++ types. isa/matmul/ has what its calls do.
#pragma once

#include <initializer_list>

#include "ascendc/library/matmul_config.hpp"

namespace ascsim::ascendc {

struct MatrixKind {
  Space space = Space::Gm;
  DType type = DType::F32;
  CubeFormat format = CubeFormat::ND;
  LayoutMode batches = LayoutMode::NONE;
  bool is_transposed = false;
  bool is_shared = false;  // both vector cores of a cube pass the same
};

// All that the declaration says.
struct MatmulKind {
  MatrixKind a, b, c, bias, a_scales, b_scales;
  bool is_scaled = false;
  MatmulConfig config;
  TCubeTiling constants;
  MatmulPolicyKind policy = MatmulPolicyKind::Plain;
  StoreCallback store = nullptr;
  LoadCallback load_a = nullptr, load_b = nullptr;
};

// A tensor that a call was given.
struct MatrixPlace {
  Space space = Space::Gm;
  uint64_t address = 0;  // in global memory a pointer, and else an offset
  Tensor local = {};

  bool is_given() const { return space != Space::Gm || address != 0; }
};

struct MatmulInput {
  MatrixPlace place;
  bool is_transposed = false;
  ScalarOperand constant = {};  // in place of a tensor
  uint32_t version = 0;         // tells what L1 still holds of an earlier tensor at the same address
};

struct MatmulShape {
  int64_t m = 0, n = 0, k = 0;
};

// What the setters leave.
struct MatmulSettings {
  TCubeTiling tiling;
  MatmulShape part;  // of this core
  MatmulInput a, b, a_scales, b_scales, bias, scales;
  bool has_bias = false;
  int64_t c_pitch = 0;  // 0 means the tiling's N
  ScalarOperand scale;  // for all of C, if it has no `scales`
  MatrixPlace workspace;
  uint64_t user_info = 0, user_data = 0;
  uint8_t partner = 0;  // the vector core whose UB takes C
};

struct ResultOptions {
  int64_t atomic = 0;
  bool is_sequential = false;
  bool is_awaited = true;  // or else a Wait call follows, if `is_announced`
  bool is_announced = false;
};

struct BatchShape {
  int64_t a_count, b_count, a_stride, b_stride;
  int64_t rounds = 1;
};

struct MatmulRequest;
struct Lines;

class MatmulObject : public MatmulSettings {
 public:
  explicit MatmulObject(const MatmulKind& its_kind) : kind(its_kind) {}

  void init(const TCubeTiling* given, Site site);
  void set_input(MatmulInput& input, const MatrixPlace& place, bool is_transposed);
  void set_part(int64_t m, int64_t n, int64_t k);
  void set_hf32(bool is_on, int32_t rounding, Site site);

  // `sums` is the kernel's own place in L0C, if it is given.
  bool iterate(bool accumulates, const MatrixPlace& sums, Site site);
  bool iterate_ahead(Site site);
  void fetch(const MatrixPlace& to, const ResultOptions& options, Site site);
  // The next tile that iterate_ahead has left in the workspace.
  uint64_t fetch_in_place(Site site);
  void iterate_all(const MatrixPlace& to, const ResultOptions& options, Site site);
  void iterate_batches(const MatrixPlace& to, const BatchShape& shape, const ResultOptions& options, Site site);
  uint64_t fetch_batch(const MatrixPlace& to, int64_t matrices, Site site);
  void wait(Site site);
  void end(Site site);

  const MatmulKind& kind;
  int number = -1;  // among those that a vector core and its cube have registered together

 private:
  bool is_client() const;
  bool is_idle() const;
  MatmulRequest request_for(const char* name, Site site);
  void submit(const MatmulRequest& request);
  void deliver(MatmulRequest& request, const MatrixPlace& to, const Lines& lines, const ResultOptions& options);
  void ask_ahead(Site site);
  uint64_t tile_in_workspace(int64_t step) const;
  void restart() { next_step_ = asked_ = fetched_ = promised_ = 0, last_step_ = -1, runs_ahead_ = false; }

  int64_t next_step_ = 0, last_step_ = -1;
  // Of the tiles of iterate_ahead.
  int64_t asked_ = 0, fetched_ = 0, promised_ = 0;
  bool runs_ahead_ = false;
  int64_t answers_due_ = 0, batches_fetched_ = 0;
  uint32_t staged_ = 0;  // the inputs up to this version have left UB
  bool uses_hf32_ = false, is_ready_ = false;
};

// What REGIST_MATMUL_OBJ leaves in a mixed kernel. The cube serves until each vector core's has gone out of scope.
class MatmulService {
 public:
  static constexpr int kMostObjects = 4;

  MatmulService(std::initializer_list<MatmulObject*> objects, void* workspace, Site site);
  MatmulService(const MatmulService&) = delete;
  MatmulService& operator=(const MatmulService&) = delete;
  ~MatmulService();

  // Returns false at once where the cube runs the kernel's code too.
  bool serve();

 private:
  MatmulObject* objects_[kMostObjects] = {};
  Site site_;
};

}  // namespace ascsim::ascendc
