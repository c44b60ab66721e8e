// The shapes of FlashAttention's runs, and how users spell them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::kernels {

struct AttentionCase {
  int64_t head = 128;
  int64_t s0 = 128;
  int64_t s1 = 1024;
  int64_t cube_s0 = 128;
  int64_t tile_s1 = 256;
  int64_t batch = 1;
  int64_t heads = 1;

  int64_t matrices() const { return batch * heads; }

  bool operator==(const AttentionCase&) const = default;

  // As PTO's example names it. The tiling is not part of the name.
  std::string name() const;
};

// The shapes that --cases and --case choose, each of which may be empty. Sizes that they leave out come from `base`.
// Throws RequestError.
std::vector<AttentionCase> choose_cases(std::string_view cases, std::string_view one_case, const AttentionCase& base);

}  // namespace ascsim::kernels
