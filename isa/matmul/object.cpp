// The calls of a Matmul<>. On the cube they run at once, and a vector core sends them there.
#include <fmt/format.h>

#include "ascendc/cube.hpp"
#include "isa/ascendc/call.hpp"
#include "isa/matmul/batches.hpp"
#include "isa/matmul/layout.hpp"
#include "isa/matmul/product.hpp"
#include "isa/matmul/results.hpp"
#include "isa/matmul/service.hpp"
#include "isa/matmul/staging.hpp"

namespace ascsim::ascendc {
namespace {

using Task = MatmulRequest::Task;

// A signal can be pending 15 times.
constexpr int64_t kMostTilesAhead = 8;

bool is_on_cube() { return core_registers.core_kind == CoreKind::Cube; }

[[noreturn]] void refuse_call(const char* name, const std::string& problem, const char* fix, Site site) {
  stop_kernel(name, Problem::Kind::Fatal, problem, fix, site);
}

// Where the cube writes a result that the kernel wants at `to`. Only the 950's cube reaches UB.
Result result_for(const MatrixPlace& to, int64_t pitch, int64_t atomic, uint8_t partner) {
  const bool is_staged = to.space == Space::Ub && core_registers.architecture == Architecture::A2A3 && !is_on_cube();
  return {is_staged ? MatrixPlace{Space::Gm, staging_for(to.address)} : to, pitch, atomic,
          partner == 0 ? Owner::Vector0 : Owner::Vector1};
}

// The cube is about to write UB, or the staging that an earlier result was copied from.
void clear_way_to(const Issuer& issuer, const Result& result) {
  if (result.place.space == Space::Ub) issuer.hand_over(Pipe::Vector, Pipe::Scalar);
  issuer.hand_over(Pipe::Mte2, Pipe::Scalar);
}

}  // namespace

bool MatmulObject::is_client() const { return number >= 0 && core_registers.globals.has_matmul_server; }
bool MatmulObject::is_idle() const { return !is_on_cube() && !is_client(); }

void MatmulObject::init(const TCubeTiling* given, Site site) {
  tiling = merged_tiling(kind, given);
  part = {tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK};
  if (!is_on_cube()) partner = static_cast<uint8_t>(core_registers.subblock_id);
  is_ready_ = true;
  restart();
  if (!is_on_cube()) return;
  // Its share of L1 is set aside now, before the kernel's own buffers.
  MatmulSettings declared = *this;
  declared.a = {{kind.a.space}, kind.a.is_transposed};
  declared.b = {{kind.b.space}, kind.b.is_transposed};
  declared.bias.place = {Space::Gm, 1};
  declared.has_bias = given != nullptr && given->isBias != 0;
  if (std::min({tiling.baseM, tiling.baseN, tiling.baseK, tiling.stepM, tiling.stepN, tiling.stepKa, tiling.stepKb}) >
      0)
    prepare_cube(product_of(kind, declared), site);
}

// Versions are counted for the whole core, as its objects share L1.
void MatmulObject::set_input(MatmulInput& input, const MatrixPlace& place, bool is_transposed) {
  input = {place, is_transposed, {}, ++core_registers.globals.matmul_inputs};
  if (&input == &a || &input == &b) restart();
}

void MatmulObject::set_part(int64_t m, int64_t n, int64_t k) {
  part = {m == -1 ? part.m : m, n == -1 ? part.n : n, k == -1 ? part.k : k};
  restart();
}

void MatmulObject::set_hf32(bool is_on, int32_t rounding, Site site) {
  if (is_client())
    refuse_call("SetHF32", "is only for a Matmul<> that the cube runs by itself", "define ASCENDC_CUBE_ONLY", site);
  if (!is_on_cube()) return;
  write_control(control::kHf32, (uses_hf32_ = is_on) ? 1 : 0, site);
  write_control(control::kHf32RoundsAway, rounding == 1 ? 1 : 0, site);
}

MatmulRequest MatmulObject::request_for(const char* name, Site site) {
  if (!is_ready_)
    refuse_call(name, "is called on an object that has no tiling", "call REGIST_MATMUL_OBJ or Init first", site);
  MatmulRequest request{.name = name,
                        .site = site,
                        .object = std::max(number, 0),
                        .product = product_of(kind, *this),
                        .is_joint = kind.a.is_shared && kind.b.is_shared};
  const Product& product = request.product;
  for (const Feeding which : std::span(kFeedings).first(kind.is_scaled ? 4 : 2)) {
    const Operand& operand = operand_of(product, which);
    const char* setter = std::array{"SetTensorA", "SetTensorB", "SetTensorScaleA", "SetTensorScaleB"}[index_of(which)];
    if (!operand.place.is_given() && !operand.constant.is_present && operand.load == nullptr)
      refuse_call(name, fmt::format("comes before {}", setter), "give each operand first", site);
    if (operand.place.space == Space::Ub && is_on_cube())
      refuse_call(name, fmt::format("has a tensor in UB from {}, which the cube cannot read", setter),
                  "use a mixed kernel without ASCENDC_CUBE_ONLY, or copy the tensor to L1", site);
  }
  check_tiling(product, site);
  return request;
}

void MatmulObject::submit(const MatmulRequest& request) {
  if (is_on_cube()) return request.task == Task::Nothing ? void() : run_on_cube(request);
  if (is_idle()) {
    // Like any call of the cube, this one vanishes, with a warning if the kernel has no cube.
    const auto in = [](Space space, DType type) { return tensor_in(space, type, 0); };
    return issue(ops::multiplication,
                 {request.name,
                  in(Space::L0c, DType::F32),
                  in(Space::L0a, DType::F16),
                  in(Space::L0b, DType::F16),
                  {},
                  {16, 16, 16, 0, false, true}},
                 request.site);
  }
  MatmulRequest sent = request;
  Product& product = sent.product;
  const Issuer issuer{request.name, request.site};
  const auto stage_once = [&](Operand& operand, int64_t bytes) {
    // The staging holds it until the next setter.
    if (operand.place.space == Space::Ub && operand.version / 2 <= staged_)
      operand.place = {Space::Gm, staging_for(operand.place.address)};
    stage(issuer, operand, bytes);
  };
  for (const Feeding which : std::span(kFeedings).first(kind.is_scaled ? 4 : 2)) {
    auto& operand = const_cast<Operand&>(operand_of(product, which));
    const Window whole = whole_of(product, which);
    stage_once(operand, span_of(operand, whole.side.count, whole.k.count));
  }
  stage_once(product.bias, product.bias.bytes_of(part.n));
  staged_ = core_registers.globals.matmul_inputs;
  send(sent);
}

bool MatmulObject::iterate(bool accumulates, const MatrixPlace& sums, Site site) {
  MatmulRequest request = request_for("Matmul::Iterate", site);
  if (kind.config.scheduleType == ScheduleType::OUTER_PRODUCT)
    refuse_call(request.name, "is not supported with ScheduleType::OUTER_PRODUCT", "use IterateAll", site);
  request.step = step_from(request.product, next_step_);
  if (request.step >= step_count(request.product)) return false;
  next_step_ = (last_step_ = request.step) + 1;
  request.task = Task::Multiply;
  request.accumulates = accumulates;
  request.own_sums = sums;
  submit(request);
  return true;
}

// The cube runs ahead only if it has a workspace for the tiles.
bool MatmulObject::iterate_ahead(Site site) {
  if (!is_client()) return iterate(false, {}, site);
  if (!std::exchange(runs_ahead_, true)) ask_ahead(site);
  const Product product = request_for("Matmul::Iterate", site).product;
  promised_ = step_from(product, promised_);
  return promised_++ < step_count(product);
}

void MatmulObject::ask_ahead(Site site) {
  if (!workspace.is_given()) return;
  MatmulRequest request = request_for("Matmul::Iterate", site);
  request.task = Task::Both;
  request.wants_answer = true;
  while (answers_due_ < kMostTilesAhead &&
         (request.step = step_from(request.product, asked_)) < step_count(request.product)) {
    request.result = {{Space::Gm, tile_in_workspace(request.step)}};
    submit(request);
    asked_ = request.step + 1;
    ++answers_due_;
  }
}

uint64_t MatmulObject::tile_in_workspace(int64_t step) const {
  return workspace.address + static_cast<uint64_t>(step * tiling.baseM * tiling.baseN * size_of(kind.c.type));
}

uint64_t MatmulObject::fetch_in_place(Site site) {
  const char* name = "Matmul::GetTensorC";
  if (!runs_ahead_ || !workspace.is_given())
    refuse_call(name, "has no tile in a workspace", "call SetWorkspace and then Iterate<false> first", site);
  if (answers_due_ == 0) refuse_call(name, "asks for more tiles than C has", "fetch each tile once", site);
  last_step_ = step_from(product_of(kind, *this), fetched_);
  fetched_ = last_step_ + 1;
  wait(site);
  ask_ahead(site);
  return tile_in_workspace(last_step_);
}

void MatmulObject::fetch(const MatrixPlace& to, const ResultOptions& options, Site site) {
  MatmulRequest request = request_for("Matmul::GetTensorC", site);
  const Issuer issuer{request.name, site};
  const Product& product = request.product;
  if (runs_ahead_ && workspace.is_given()) {
    if (to.space != Space::Ub)
      refuse_call(request.name, "cannot take a tile from the workspace to anywhere but UB", "leave out SetWorkspace",
                  site);
    const uint64_t from = fetch_in_place(site);
    return bring_into_ub(issuer, from, to, {0, 1, dense_bytes(product, tile_at(product, last_step_), Space::Gm), 0},
                         options.is_awaited);
  }
  if (runs_ahead_) fetched_ = (last_step_ = step_from(product, fetched_)) + 1;
  if (last_step_ < 0 || last_step_ >= step_count(product))
    refuse_call(request.name, "has no tile to fetch", "call it once after each Iterate that returns true", site);
  request.task = runs_ahead_ ? Task::Both : Task::Store;
  request.step = last_step_;
  const bool is_dense = options.is_sequential || (runs_ahead_ && to.space == Space::Ub);
  request.result = result_for(to, is_dense ? 0 : result_pitch(kind, *this, to.space), options.atomic, partner);
  deliver(request, to, lines_of(product, tile_at(product, last_step_), request.result.pitch), options);
}

// Has the request run and, on a vector core, sees its result to the tensor.
void MatmulObject::deliver(MatmulRequest& request, const MatrixPlace& to, const Lines& lines,
                           const ResultOptions& options) {
  const Issuer issuer{request.name, request.site};
  const bool is_dual = number >= 0 && kind.config.enableMixDualMaster;
  const bool is_awaited = options.is_awaited || to.space == Space::Ub;
  request.wants_answer = (is_client() || is_dual) && (is_awaited || options.is_announced);
  if (is_client() && to.space == Space::Ub) clear_way_to(issuer, request.result);
  submit(request);
  if (!request.wants_answer) return;
  if (is_on_cube()) return answer_all(number, request.site);
  ++answers_due_;
  while (is_awaited && answers_due_ > 0) wait(request.site);
  if (to.space != request.result.place.space)
    bring_into_ub(issuer, staging_for(to.address), to, lines, options.is_awaited);
}

void MatmulObject::iterate_all(const MatrixPlace& to, const ResultOptions& options, Site site) {
  if (!to.is_given()) {
    MatmulRequest only_answered{.name = "Matmul::IterateAll",
                                .site = site,
                                .object = std::max(number, 0),
                                .is_joint = kind.a.is_shared && kind.b.is_shared};
    return deliver(only_answered, to, {}, options);
  }
  MatmulRequest request = request_for("Matmul::IterateAll", site);
  request.task = Task::All;
  request.result =
      result_for(to, options.is_sequential ? 0 : result_pitch(kind, *this, to.space), options.atomic, partner);
  deliver(request, to, lines_of(request.product, {0, 0, part.m, part.n, 0, 0}, request.result.pitch), options);
}

void MatmulObject::iterate_batches(const MatrixPlace& to, const BatchShape& shape, const ResultOptions& options,
                                   Site site) {
  const MatmulRequest first = request_for("Matmul::IterateBatch", site);
  if (!to.is_given()) refuse_call(first.name, "has nowhere to put its results", "call SetWorkspace first", site);
  const Batches batches(first, shape);
  const Result all = result_for(to, 0, options.atomic, partner);
  if (is_client() && to.space == Space::Ub) clear_way_to({first.name, site}, all);
  batches_fetched_ = 0;
  for (int64_t index = 0; index < batches.count(); ++index) {
    MatmulRequest request = batches.request_for(index, all);
    if (index + 1 == batches.count()) return deliver(request, to, {0, 1, batches.result_bytes(), 0}, options);
    submit(request);
  }
}

uint64_t MatmulObject::fetch_batch(const MatrixPlace& to, int64_t matrices, Site site) {
  const int64_t cols = round_up(part.n, kind.c.format == CubeFormat::ND_ALIGN ? kBlockBytes / size_of(kind.c.type) : 1);
  const int64_t bytes = matrices * part.m * cols * size_of(kind.c.type);
  const uint64_t from = workspace.address + static_cast<uint64_t>(batches_fetched_++ * bytes);
  wait(site);
  if (to.is_given()) bring_into_ub({"Matmul::GetBatchTensorC", site}, from, to, {0, 1, bytes, 0}, false);
  return from;
}

void MatmulObject::wait(Site site) {
  if (answers_due_ == 0) return;
  await_answer(number, site);
  --answers_due_;
}

void MatmulObject::end(Site site) {
  while (runs_ahead_ && answers_due_ > 0) wait(site);
  if (std::exchange(uses_hf32_, false)) write_control(control::kHf32, 0, site);
  restart();
}

}  // namespace ascsim::ascendc
