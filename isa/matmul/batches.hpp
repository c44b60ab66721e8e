// A batch of products, as one request for each.
#pragma once

#include "isa/matmul/request.hpp"

namespace ascsim::ascendc {

class Batches {
 public:
  Batches(const MatmulRequest& first, const BatchShape& shape);

  int64_t per_round() const { return std::max(shape_.a_count, shape_.b_count); }
  int64_t count() const { return shape_.rounds * per_round(); }
  // `all` is where the first matrix goes.
  MatmulRequest request_for(int64_t index, const Result& all) const;
  int64_t result_bytes() const;

 private:
  // Where the matrices of an operand or of C lie, in elements.
  struct Spacing {
    int64_t pitch;
    int64_t stride;  // between those of one round
    int64_t round_stride;
  };

  MatmulRequest first_;
  BatchShape shape_;
  Spacing a_, b_, c_;
};

}  // namespace ascsim::ascendc
