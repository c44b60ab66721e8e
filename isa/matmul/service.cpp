// A vector core raises its half of a word in the system's workspace for each request, and the cube polls that word.
// The answer is a signal. The requests themselves wait in the host's memory.
#include "isa/matmul/service.hpp"

#include <deque>

#include "ascsim/scalar_intrinsics.hpp"
#include "isa/ascendc/call.hpp"

namespace ascsim::ascendc {
namespace {

using Task = MatmulRequest::Task;

constexpr int kStartFlag = 15, kSecondVectorCore = 16;
constexpr uint64_t kLineBytes = 512;

struct Mailbox {
  std::deque<MatmulRequest> requests;
  uint32_t served = 0;
  bool has_quit = false;
};

struct Post {
  uint64_t top = 0;  // of this AI core's part of the workspace
  std::array<Mailbox, 2> boxes;

  const uint64_t* bell() const { return reinterpret_cast<const uint64_t*>(top - kLineBytes); }
};

Post& post() {
  static std::deque<Post> posts;
  const auto core = static_cast<size_t>(core_registers.ai_core);
  if (posts.size() <= core) posts.resize(core + 1);
  return posts[core];
}

bool is_on_cube() { return core_registers.core_kind == CoreKind::Cube; }
uint64_t ub_bytes() { return core_registers.architecture == Architecture::A5 ? 248 << 10 : 192 << 10; }

// Each object has two ids, as in the vendor's library.
void signal(int vector_core, int id, Pipe after, Site site) {
  const int pipe = cce_number_of(after);
  synchronise({SyncKind::SetIntraBlock, pipe, pipe, id + vector_core * kSecondVectorCore, 0, site});
}
void wait_for_signal(int id, Site site) { synchronise({SyncKind::WaitIntraBlock, PIPE_S, PIPE_S, id, 0, site}); }

// The engine has not seen these loads, so MTE1 waits for all of them here.
void copy_into_l1(const MatmulRequest& request) {
  const Issuer issuer{request.name, request.site};
  issuer.hand_over(Pipe::Mte1, Pipe::Mte2);
  if (const auto* bursts = std::get_if<BurstCopy>(&request.copy)) {
    issue(ops::burst_copy, *bursts, request.site);
  } else {
    issue(ops::copy_to_fractals, std::get<CopyToFractals>(request.copy), request.site);
  }
  issuer.hand_over(Pipe::Mte2, Pipe::Mte1);
}

void serve_one(MatmulRequest& request, const MatmulObject* object) {
  if (request.task == Task::Copy) return copy_into_l1(request);
  if (request.task > Task::Copy) return;
  // The callbacks must be the cube's own code.
  request.product.kind = &object->kind;
  request.product.a.load = object->kind.load_a;
  request.product.b.load = object->kind.load_b;
  run_on_cube(request);
}

// A source in UB passes through the workspace.
template <typename Copy>
void ask_for_copy(Copy copy, int64_t source_bytes, Site site) {
  if (const Tensor source = copy.ends.source; source.space == Space::Ub) {
    copy.global = {reinterpret_cast<const void*>(staging_for(source.address))};
    copy.ends.source = {.type = source.type};
    issue(ops::burst_copy,
          {copy.name,
           copy.global,
           {copy.ends.source, source},
           BurstCopy::Unit::Blocks,
           1,
           ceil_div(source_bytes, kBlockBytes)},
          site);
  }
  copy.ends.dst = {Space::L1, copy.ends.dst.type, copy.ends.dst.address};
  send({.task = Task::Copy, .name = copy.name, .site = site.by(Via::Matmul), .copy = copy});
}

}  // namespace

uint64_t staging_for(uint64_t ub_address) {
  return post().top - kLineBytes - static_cast<uint64_t>(core_registers.subblock_id + 1) * ub_bytes() + ub_address;
}

// On a board the request is itself a store of MTE3, so it follows those before it.
void send(const MatmulRequest& request) {
  Issuer{request.name, request.site}.hand_over(Pipe::Mte3, Pipe::Scalar);
  const auto core = static_cast<size_t>(core_registers.subblock_id);
  post().boxes[core].requests.push_back(request);
  issue(ops::word_update,
        {request.name, {post().bell()}, WordUpdate::Kind::Add, DType::U64, {uint64_t{1} << 32 * core, true}},
        request.site);
}

void await_answer(int object, Site site) { wait_for_signal(2 * object, site); }

void answer_all(int object, Site site) {
  for (int core = 0; core < core_registers.vectors_per_cube; ++core) signal(core, 2 * object, Pipe::Fix, site);
}

void ask_cube_for(const BurstCopy& copy, Site site) {
  const bool counts_elements = copy.unit == BurstCopy::Unit::Elements;
  ask_for_copy(copy,
               counts_elements ? copy.length * element_bits(copy.ends.source.type) / 8
                               : (copy.bursts * (copy.length + copy.source_gap) - copy.source_gap) * kBlockBytes,
               site);
}

void ask_cube_for(const CopyToFractals& copy, Site site) {
  const AscendC::Nd2NzParams& shape = copy.shape;
  const int64_t elements =
      (shape.ndNum - 1) * shape.srcNdMatrixStride + (shape.nValue - 1) * shape.srcDValue + shape.dValue;
  ask_for_copy(copy, elements * size_of(copy.ends.source.type), site);
}

MatmulService::MatmulService(std::initializer_list<MatmulObject*> objects, void* workspace, Site site) : site_(site) {
  int count = 0;
  for (MatmulObject* object : objects) {
    if (object == nullptr) continue;
    if (count == kMostObjects)
      stop_kernel("REGIST_MATMUL_OBJ", Problem::Kind::Fatal, "is given more than 4 objects", "reuse one", site);
    objects_[object->number = count++] = object;
  }
  if (objects_[0]->kind.config.enableMixDualMaster) return;
  if (core_registers.globals.workspace != nullptr) workspace = core_registers.globals.workspace;
  if (workspace == nullptr) {
    stop_kernel("REGIST_MATMUL_OBJ", Problem::Kind::Fatal, "has no system workspace to send requests through",
                "mark a parameter of GetLibApiWorkSpaceSize() bytes with __kfc_workspace__, or define "
                "ASCENDC_CUBE_ONLY before lib/matmul_intf.h if the kernel is for the cube alone",
                site);
  }
  if (!is_on_cube()) {
    core_registers.globals.has_matmul_server = true;
    wait_for_signal(kStartFlag, site);
    return;
  }
  const auto core = static_cast<uint64_t>(read_core_identity().ai_core);
  post() = {reinterpret_cast<uintptr_t>(workspace) + AscendC::RESERVED_WORKSPACE -
            core * (2 * ub_bytes() + kLineBytes)};
  issue(isa::ops::st_dev, global_word(post().bell(), 0, {0, true}), site);
  for (int partner = 0; partner < core_registers.vectors_per_cube; ++partner)
    signal(partner, kStartFlag, Pipe::Scalar, site);
}

MatmulService::~MatmulService() {
  if (std::exchange(core_registers.globals.has_matmul_server, false))
    send({.task = Task::Quit, .name = "REGIST_MATMUL_OBJ", .site = site_});
}

// The vector cores take turns, but one whose sums are still in L0C keeps the cube.
bool MatmulService::serve() {
  if (!is_on_cube() || objects_[0]->kind.config.enableMixDualMaster) return false;
  std::array<Mailbox, 2>& boxes = post().boxes;
  boxes[1].has_quit = core_registers.vectors_per_cube == 1;
  uint64_t rung = 0;
  const auto waiting = [&](size_t core) -> MatmulRequest* {
    const bool has_rung = static_cast<uint32_t>(rung >> 32 * core) != boxes[core].served;
    return has_rung && !boxes[core].requests.empty() ? &boxes[core].requests.front() : nullptr;
  };
  const auto can_run = [&](size_t core) {
    if (waiting(core) == nullptr) return false;
    const MatmulRequest* other = waiting(1 - core);
    return !waiting(core)->is_joint || boxes[1 - core].has_quit || (other != nullptr && other->is_joint);
  };
  size_t core = 0;
  bool keeps_cube = false;
  while (!boxes[0].has_quit || !boxes[1].has_quit) {
    if (!keeps_cube && !can_run(core)) core = 1 - core;
    if (!can_run(core)) {
      rung = ld_dev(post().bell(), 0, site_);
      continue;
    }
    const bool is_joint = waiting(core)->is_joint && !boxes[1 - core].has_quit;
    MatmulRequest request = *waiting(is_joint ? 0 : core);
    serve_one(request, objects_[request.object]);
    for (const size_t sender : {size_t{0}, size_t{1}}) {
      if (!is_joint && sender != core) continue;
      if (waiting(sender)->wants_answer) signal(static_cast<int>(sender), 2 * request.object, Pipe::Fix, request.site);
      boxes[sender].requests.pop_front();
      ++boxes[sender].served;
    }
    boxes[core].has_quit = request.task == Task::Quit;
    keeps_cube = request.task == Task::Multiply;
    if (!keeps_cube) core = 1 - core;
  }
  return true;
}

}  // namespace ascsim::ascendc
