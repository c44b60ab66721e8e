// Matmul<> on seeded ragged shapes, with tilings from the host's classes, against a plain product. Without
// -DASCENDC_CUBE_ONLY the vector cores send their requests to the cube.
#include <kernel_operator.h>
#include <lib/matmul_intf.h>
#include <tiling/tiling_api.h>

#include <random>

#include "../faults/harness.hpp"

using namespace AscendC;

enum class Way : uint8_t { All, TileByTile, ThroughUb };

template <typename Input, typename Sum, bool TurnsA, bool TurnsB, bool LoadsMany, Way HowItGoes>
struct Form {
  using In = Input;
  using Out = Sum;
  static constexpr bool kTurnsA = TurnsA, kTurnsB = TurnsB;
  static constexpr Way kWay = HowItGoes;
  static constexpr MatmulConfig kConfig = LoadsMany ? CFG_MDL : CFG_NORM;
};

#ifdef ASCENDC_CUBE_ONLY
#define CORES __cube__
constexpr int kPartsInBlock = 1;
constexpr Way kLastWay = Way::All;
#else
#define CORES __mix__(1, 2)
constexpr int kPartsInBlock = 2;
constexpr Way kLastWay = Way::ThroughUb;
#endif

template <typename T>
__aicore__ GlobalTensor<T> tensor_at(__gm__ T* first) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(first);
  return tensor;
}

template <typename F, typename In, typename Out>
__global__ CORES void multiply(__gm__ In* a, __gm__ In* b, __gm__ Out* bias, __gm__ Out* c,
                               __kfc_workspace__ __gm__ uint8_t* workspace, TCubeTiling tiling) {
  constexpr bool kUsesUb = F::kWay == Way::ThroughUb;
  TPipe pipe;
  Matmul<MatmulType<TPosition::GM, CubeFormat::ND, In, F::kTurnsA>,
         MatmulType<TPosition::GM, CubeFormat::ND, In, F::kTurnsB>,
         MatmulType<kUsesUb ? TPosition::VECIN : TPosition::GM, kUsesUb ? CubeFormat::ND_ALIGN : CubeFormat::ND, Out>,
         MatmulType<TPosition::GM, CubeFormat::ND, Out>, F::kConfig>
      product;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), product, &tiling);
  const int64_t part = GetBlockIdx(), down = (tiling.M + tiling.singleCoreM - 1) / tiling.singleCoreM;
  if (part >= tiling.usedCoreNum) return;
  const int64_t top = part % down * tiling.singleCoreM, left = part / down * tiling.singleCoreN;
  const int rows = std::min(tiling.singleCoreM, static_cast<int>(tiling.M - top)),
            cols = std::min(tiling.singleCoreN, static_cast<int>(tiling.N - left));
  product.SetTail(rows, cols);
  product.SetTensorA(tensor_at(a + top * (F::kTurnsA ? 1 : tiling.Ka)), F::kTurnsA);
  product.SetTensorB(tensor_at(b + left * (F::kTurnsB ? tiling.Kb : 1)), F::kTurnsB);
  if (tiling.isBias != 0) product.SetBias(tensor_at(bias + left));
  const GlobalTensor<Out> result = tensor_at(c + top * tiling.N + left);
  if constexpr (kUsesUb) {
    TQueBind<TPosition::VECOUT, TPosition::GM, 1> queue;
    pipe.InitBuffer(queue, 1, sizeof(Out) * rows * AlignUp(cols, 8));
    const LocalTensor<Out> local = queue.AllocTensor<Out>();
    product.IterateAll(local);
    DataCopyPad(result, local, DataCopyExtParams(rows, cols * sizeof(Out), 0, (tiling.N - cols) * sizeof(Out), 0));
    queue.FreeTensor(local);
  } else if constexpr (F::kWay == Way::TileByTile) {
    while (product.Iterate()) product.GetTensorC(result);
  } else {
    product.IterateAll(result);
  }
  product.End();
}

template <typename T>
std::vector<T> small_numbers(int count, uint32_t seed) {
  std::vector<T> all;
  for (const float number : harness::numbers(count, seed, 9)) all.push_back(static_cast<T>(number - 5));
  return all;
}

// Every other tiling is the automatic one. The rest fix a small base tile, and vary what L1 and L0 keep.
template <typename F>
TCubeTiling draw_tiling(std::mt19937& random, bool is_free) {
  using In = typename F::In;
  const auto upto = [&](int most) { return static_cast<int>(random() % most) + 1; };
  const auto type = sizeof(In) == 1 ? ge::DT_INT8 : sizeof(In) == 2 ? ge::DT_FLOAT16 : ge::DT_FLOAT;
  matmul_tiling::MultiCoreMatmulTiling chooser;
  chooser.SetDim(upto(4));
  chooser.SetAType(matmul_tiling::TPosition::GM, matmul_tiling::CubeFormat::ND, type, F::kTurnsA);
  chooser.SetBType(matmul_tiling::TPosition::GM, matmul_tiling::CubeFormat::ND, type, F::kTurnsB);
  chooser.SetCType(matmul_tiling::TPosition::GM, matmul_tiling::CubeFormat::ND, ge::DT_FLOAT);
  const int m = upto(150), n = upto(150), k = upto(400), base_m = 32 * upto(2);
  chooser.SetShape(m, n, k);
  chooser.EnableBias(upto(2) == 1);
  if (!is_free) chooser.SetFixSplit(base_m, 32, 64);
  TCubeTiling tiling;
  harness::check(static_cast<int>(chooser.GetTiling(tiling)), "GetTiling");
  if (is_free) return tiling;
  harness::check(tiling.baseM == base_m && tiling.baseN == 32 && tiling.baseK == 64 ? 0 : 1, "SetFixSplit");
  tiling.stepKa = upto(2);
  tiling.stepKb = upto(2);
  tiling.depthA1 = tiling.stepKa * upto(2);
  tiling.depthB1 = tiling.stepKb * upto(2);
  for (int* copies : {&tiling.dbL0A, &tiling.dbL0B, &tiling.dbL0C}) *copies = upto(2);
  tiling.iterateOrder = upto(2) - 1;
  return tiling;
}

template <typename F>
int try_form(harness::Device& device, uint8_t* workspace, uint32_t seed) {
  using In = typename F::In;
  using Out = typename F::Out;
  std::mt19937 random(seed);
  int failures = 0;
  for (int round = 0; round < 6; ++round) {
    const TCubeTiling tiling = draw_tiling<F>(random, round % 2 == 0);
    const int m = tiling.M, n = tiling.N, k = tiling.Ka,
              blocks = (tiling.usedCoreNum + kPartsInBlock - 1) / kPartsInBlock;
    const std::vector<In> a = small_numbers<In>(m * k, 1), b = small_numbers<In>(k * n, 2);
    const std::vector<Out> bias = small_numbers<Out>(n, 3);
    std::vector<Out> want;
    for (int at = 0; at < m * n; ++at) {
      const int row = at / n, col = at % n;
      float sum = tiling.isBias != 0 ? static_cast<float>(bias[col]) : 0;
      for (int i = 0; i < k; ++i) {
        sum += static_cast<float>(a[F::kTurnsA ? i * m + row : row * k + i]) *
               static_cast<float>(b[F::kTurnsB ? col * k + i : i * n + col]);
      }
      want.push_back(static_cast<Out>(sum));
    }
    Out* c = device.output<Out>(want.size());
    // clang-format off
    multiply<F, In, Out><<<blocks, nullptr, device.stream>>>(device.upload(a), device.upload(b), device.upload(bias), c, workspace, tiling);
    // clang-format on
    if (device.verdict(c, want) != 0)
      failures += std::fprintf(stderr, "form %u differs on %d x %d x %d\n", seed, m, k, n);
  }
  return failures;
}

int main() {
  harness::Device device;
  uint8_t* workspace =
      device.output<uint8_t>(platform_ascendc::PlatformAscendCManager::GetInstance()->GetLibApiWorkSpaceSize());
  const int failures = try_form<Form<half, float, false, false, false, Way::All>>(device, workspace, 1) +
                       try_form<Form<half, float, true, true, true, Way::TileByTile>>(device, workspace, 2) +
                       try_form<Form<half, float, false, true, true, kLastWay>>(device, workspace, 3) +
                       try_form<Form<float, float, true, false, false, Way::All>>(device, workspace, 4) +
                       try_form<Form<float, float, false, true, true, Way::All>>(device, workspace, 5) +
                       try_form<Form<int8_t, int32_t, false, false, true, kLastWay>>(device, workspace, 6) +
                       try_form<Form<int8_t, int32_t, true, true, false, Way::TileByTile>>(device, workspace, 7);
  return failures == 0 ? 0 : 1;
}
