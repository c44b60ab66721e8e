#include "kernels/matmul/tiling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "isa/errors.hpp"
#include "kernels/option_rules.hpp"

namespace ascsim::kernels {
namespace {

using matmul::Tiling;

constexpr int64_t kAccumulatorBytes = 4, kLargestSide = 4095;

std::string spell(const Tiling& tiling) {
  return fmt::format("--tile-m {} --tile-k {} --tile-n {} --k-l1 {}", tiling.m, tiling.k, tiling.n, tiling.k_l1);
}

// The options that ask for room.
std::string spell_buffers(const TilingRequest& request) {
  std::string words = fmt::format("--buffers {}", request.buffers);
  if (request.l1_buffers) words += fmt::format(" --l1-buffers {}", *request.l1_buffers);
  if (request.l0c_buffers != 1) words += fmt::format(" --l0c-buffers {}", request.l0c_buffers);
  return request.l1_reuse ? words + " --l1-reuse" : words;
}

// In L1 an element also has its share of a scale.
double bytes_in_l1(const TilingRequest& request) {
  return request.element_bits / 8.0 + (request.is_scaled() ? 2.0 / kScaledDepth : 0);
}

int64_t chunk_bytes(const TilingRequest& request, int64_t side, const Tiling& tiling) {
  return std::llround(static_cast<double>(side * tiling.k_l1) * bytes_in_l1(request));
}

int64_t l1_buffer_bytes(const TilingRequest& request, const Tiling& tiling) {
  return request.buffers_in_l1() * chunk_bytes(request, tiling.m + tiling.n, tiling);
}

// Narrower elements fill the same L0 with a deeper step. Their chunks grow half as much, to leave room for the scales.
std::vector<Tiling> default_tilings(const TilingRequest& request) {
  std::vector<Tiling> tilings(std::begin(matmul::kTilings), std::end(matmul::kTilings));
  const int factor = 16 / request.element_bits;
  for (Tiling& tiling : std::span(tilings).first(request.is_scaled() ? tilings.size() : 0)) {
    tiling.k = std::max<int>(tiling.k * factor, kScaledDepth);
    tiling.k_l1 = std::max(tiling.k_l1 * factor / 2, tiling.k);
  }
  return tilings;
}

// The first buffer that the tiling overflows, in words.
std::optional<std::string> overflow_of(const Tiling& tiling, const TilingRequest& request,
                                       const models::ChipSpec& chip) {
  struct Need {
    isa::Space space;
    std::string_view rule;
    int64_t bytes;
  };
  const int64_t m = tiling.m, k = tiling.k, n = tiling.n, buffers = request.buffers;
  const std::string l0c_rule = fmt::format("{}tile-m x tile-n x 4", request.l0c_buffers == 1 ? "" : "l0c-buffers x ");
  const std::string l1_rule =
      fmt::format("{}buffers x (tile-m + tile-n) x k-l1 x {}{}", request.l1_buffers ? "l1-" : "", bytes_in_l1(request),
                  request.l1_reuse ? " + tile-m x k-l1 x 2" : "");
  const int64_t bits = request.element_bits;
  const std::string l0a_rule = fmt::format("buffers x tile-m x tile-k x {}", request.element_bits / 8.0),
                    l0b_rule = fmt::format("buffers x tile-k x tile-n x {}", request.element_bits / 8.0);
  const int64_t l1_bytes = l1_buffer_bytes(request, tiling) + (request.l1_reuse ? chunk_bytes(request, m, tiling) : 0);
  for (const Need& need :
       {Need{isa::Space::L0c, l0c_rule, request.l0c_buffers * m * n * kAccumulatorBytes},
        Need{isa::Space::L0a, l0a_rule, buffers * m * k * bits / 8},
        Need{isa::Space::L0b, l0b_rule, buffers * k * n * bits / 8}, Need{isa::Space::L1, l1_rule, l1_bytes}}) {
    const int64_t has = chip.capacity[isa::index_of(need.space)].count();
    if (need.bytes <= has) continue;
    return fmt::format("does not fit {}: {} bytes is {} KiB, and {} has {} KiB", name_of(need.space), need.rule,
                       isa::ceil_div(need.bytes, 1024), chip.name, has / 1024);
  }
  return std::nullopt;
}

// In doublings, over the sizes that were asked for.
double distance(const TilingRequest& request, const Tiling& tiling) {
  const auto apart = [](std::optional<int64_t> asked, int size) {
    return asked ? std::abs(std::log2(static_cast<double>(*asked) / size)) : 0;
  };
  return apart(request.m, tiling.m) + apart(request.k, tiling.k) + apart(request.n, tiling.n) +
         apart(request.k_l1, tiling.k_l1);
}

// The sizes that were asked for, and the rest from `fallback`, with whole K steps in a chunk.
Tiling completed(const TilingRequest& request, const Tiling& fallback) {
  const auto or_else = [](std::optional<int64_t> asked, int size) { return static_cast<int>(asked.value_or(size)); };
  const int k = or_else(request.k, std::gcd(fallback.k, or_else(request.k_l1, fallback.k)));
  return {or_else(request.m, fallback.m), k, or_else(request.n, fallback.n),
          or_else(request.k_l1, std::max(fallback.k_l1 / k, 1) * k)};
}

void require_valid(const TilingRequest& request) {
  for (const auto& [option, count] : {std::pair{"--buffers", request.buffers},
                                      {"--l1-buffers", request.buffers_in_l1()},
                                      {"--l0c-buffers", request.l0c_buffers}}) {
    require_between(option, count, 1, matmul::kMaxBuffers, "each buffer takes one of 8 flag ids");
  }
  for (const auto& [option, size] : {std::pair{"--tile-m", request.m}, {"--tile-n", request.n}}) {
    if (size) require_multiple(option, *size, {}, isa::kFractalLines, kLargestSide);
  }
  const int64_t depth = request.is_scaled() ? kScaledDepth : isa::kFractalLines;
  if (request.k) require_multiple("--tile-k", *request.k, {}, depth, kLargestSide);
  if (request.k_l1)
    require_multiple("--k-l1", *request.k_l1, request.k ? "--tile-k" : "", request.k.value_or(depth),
                     kLargestDimension);
}

}  // namespace

bool is_built_ahead(const Tiling& tiling) {
  return std::ranges::any_of(matmul::kTilings, [&](const Tiling& built) { return spell(built) == spell(tiling); });
}

Tiling choose_tiling(const TilingRequest& request, const models::ChipSpec& chip) {
  require_valid(request);
  std::vector<Tiling> defaults = default_tilings(request);
  std::ranges::stable_sort(defaults, {}, [&](const Tiling& tiling) { return distance(request, tiling); });
  const auto fits = [&](const Tiling& tiling) { return !overflow_of(tiling, request, chip); };
  for (const Tiling& tiling : defaults) {
    if (fits(completed(request, tiling))) return completed(request, tiling);
  }

  const Tiling smallest = completed(request, default_tilings(request).back());
  const auto nearest = std::ranges::find_if(defaults, fits);
  throw RequestError(fmt::format(
      "{} with {} {}; {}", spell(smallest), spell_buffers(request), overflow_of(smallest, request, chip).value_or(""),
      nearest == defaults.end() ? "use fewer --buffers" : "the nearest valid tiling is " + spell(*nearest)));
}

int64_t spare_chunks(const TilingRequest& request, const Tiling& tiling, const models::ChipSpec& chip) {
  const int64_t l1_bytes = chip.capacity[isa::index_of(isa::Space::L1)].count();
  return (l1_bytes - l1_buffer_bytes(request, tiling)) / chunk_bytes(request, tiling.m, tiling);
}

}  // namespace ascsim::kernels
