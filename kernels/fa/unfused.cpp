// Attention as three separate kernels for each matrix: the built-in MatMul, a softmax, and MatMul again.
#include <algorithm>
#include <cmath>

#include "isa/errors.hpp"
#include "kernels/fa/launches.hpp"
#include "kernels/fa/row_kernels.hpp"

namespace ascsim::kernels {
namespace {

struct Product {
  int64_t m;
  int64_t k;
  int64_t n;
  bool transpose_b;
};

// As `ascsim run matmul` would plan it, from fp16 to fp32. Tiles of 128 rows give it as many cores as the fused form.
std::unique_ptr<Workload> plan_product(const Product& product, const models::ChipSpec& chip) {
  const std::unique_ptr<Builtin> matmul = make_matmul();
  const auto set = [&]<typename Value>(std::string_view name, const Value& value) {
    *std::get<Value*>(std::ranges::find(matmul->options, name, &Option::name)->value) = value;
  };
  set("--m", product.m);
  set("--k", product.k);
  set("--n", product.n);
  set("--transpose-b", product.transpose_b);
  set("--dtype", std::string("f16"));
  set("--c-dtype", std::string("f32"));
  set("--tile-m", std::optional<int64_t>(128));
  set("--tile-n", std::optional<int64_t>(product.n > 128 ? 256 : 128));
  std::unique_ptr<Workload> planned = std::move(matmul->plan(chip).front());
  if (planned->on_demand)
    throw RequestError("--unfused needs MatMul's usual tiles, which do not fit this chip; drop it");
  return planned;
}

void multiply(Workload& product, sim::Session& session, std::byte* a, std::byte* b, std::byte* c) {
  for (Tensor& tensor : product.tensors) tensor.data = tensor.name == "a" ? a : tensor.name == "b" ? b : c;
  product.launch(session);
}

}  // namespace

void prepare_unfused(Workload& run, const AttentionCase& shape) {
  run.tensors.push_back({{"scores", isa::DType::F32, shape.s0, shape.s1}, Tensor::Role::Workspace});
  run.tensors.push_back({{"probabilities", isa::DType::F16, shape.s0, shape.s1}, Tensor::Role::Workspace});
}

void launch_unfused(const Workload& run, const AttentionCase& shape, const AttentionOptions& options,
                    sim::Session& session) {
  const int64_t s0 = shape.s0, s1 = shape.s1;
  const auto qk = plan_product({s0, shape.head, s1, true}, session.chip());
  const auto pv = plan_product({s0, s1, shape.head, false}, session.chip());
  const fa::Softmax softmax{static_cast<int32_t>(s0), static_cast<int32_t>(s1), options.causal ? 1 : 0,
                            1 / std::sqrt(static_cast<float>(shape.head))};
  std::byte *scores = run.tensor("scores").data, *probabilities = run.tensor("probabilities").data;
  for (int64_t matrix = 0; matrix < shape.matrices(); ++matrix) {
    multiply(*qk, session, run.tensor("q").row(matrix * s0), run.tensor("k").row(matrix * s1), scores);
    fa::launch_softmax(softmax, scores, probabilities, 2 * session.chip().cores, nullptr);
    multiply(*pv, session, probabilities, run.tensor("v").row(matrix * s1), run.tensor("o").row(matrix * s0));
  }
}

}  // namespace ascsim::kernels
