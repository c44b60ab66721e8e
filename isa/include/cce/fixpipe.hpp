// The CCE intrinsics of FixPipe.
#pragma once

#include "ascsim/machine/fixpipe.hpp"
#include "cce/cube_fields.hpp"

// The 950's second conversion, of which ascsim has only "none".
enum QuantMode_post : uint8_t { NoConv };

ASCSIM_CUBE_REGISTER(set_quant_pre, QuantScalar)
ASCSIM_CUBE_REGISTER(set_fpc, FixPipeTables)
ASCSIM_CUBE_REGISTER(set_nd_para, NdParameters)
ASCSIM_CUBE_REGISTER_OF_950(set_loop3_para, NdParameters)
ASCSIM_CUBE_REGISTER_OF_950(set_channel_para, ChannelParameters)
ASCSIM_CUBE_REGISTER_OF_950(set_relu_alpha, LeakyReluSlope)

inline int64_t get_fpc() { return static_cast<int64_t>(read_register(ascsim::isa::Register::FixPipeTables)); }

inline void set_lrelu_alpha(float slope, ASCSIM_SITE) {
  write_register(ascsim::isa::Register::LeakyReluSlope, ascsim::isa::bits_of(slope), site);
}

namespace ascsim::isa {

// What the forms of both generations have in common.
template <Space Target, typename To, typename From>
FixPipeMove fixpipe_move_of(To* dst, From* src, int64_t cols, int64_t rows, int64_t dst_stride, int64_t src_stride,
                            int64_t unit_flag, uint64_t mode, int64_t relu, bool halves_strips, bool to_nd) {
  static_assert(OneOf<From, float, int32_t>, "L0C holds float or int32_t");
  constexpr bool kIsGlobal = Target == Space::Gm;
  return {.to = address_in(Target, kIsGlobal ? nullptr : dst),
          .from = address_in(Space::L0c, src),
          .cols = cols,
          .rows = rows,
          .to_stride = dst_stride,
          .from_stride = src_stride,
          .to_type = dtype_of<To>(),
          .from_type = dtype_of<From>(),
          .layout = to_nd ? Layout::Nd : Layout::Nz,
          .mode = static_cast<QuantMode_t>(mode),
          .relu = static_cast<FixPipeRelu>(relu),
          .unit_flag = static_cast<UnitFlag>(unit_flag),
          .halves_strips = halves_strips,
          .global = global_pointer(kIsGlobal ? dst : nullptr)};
}

}  // namespace ascsim::isa

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_FIXPIPE(name, ...)                                                                                \
  template <typename To, typename From>                                                                          \
  void name(To* dst, From* src, int /*sid*/, int64_t cols, int64_t rows, int64_t dst_stride, int64_t src_stride, \
            __VA_ARGS__, ASCSIM_SITE)
#define ASCSIM_CONVERSION int unit_flag, uint64_t mode, int relu, bool halves_strips, bool to_nd
#define ASCSIM_MOVE_TO(target)                                                                                      \
  ascsim::isa::fixpipe_move_of<ascsim::isa::Space::target>(dst, src, cols, rows, dst_stride, src_stride, unit_flag, \
                                                           mode, relu, halves_strips, to_nd)

// The rest are the arguments that choose a cache mode or a vector core.
#define ASCSIM_FORM_OF_950(name, target, choice, ...)                                                              \
  ASCSIM_FIXPIPE(name, __VA_ARGS__, int clips, ASCSIM_CONVERSION, uint64_t second_mode, int second_relu,           \
                 bool clips_again, bool enhances, int element_operation, bool dequantises, bool merges, bool pads, \
                 bool is_winograd, bool broadcasts, bool to_dn) {                                                  \
    ASCSIM_ONLY_ON_950();                                                                                          \
    using namespace ascsim::isa;                                                                                   \
    FixPipeMove move = ASCSIM_MOVE_TO(target);                                                                     \
    if (to_dn) move.layout = ascsim::isa::Layout::Dn;                                                              \
    move.uses_later_stages = clips != 0 || second_mode != 0 || second_relu != 0 || clips_again || enhances ||      \
                             element_operation != 0 || dequantises || merges || pads || is_winograd || broadcasts; \
    choice;                                                                                                        \
    issue(ops::fixpipe_move, move, site);                                                                          \
  }

#define ASCSIM_FORMS(name, target)                                                                   \
  ASCSIM_FIXPIPE(name, ASCSIM_CONVERSION) {                                                          \
    ASCSIM_ONLY_ON_A2A3();                                                                           \
    issue(ascsim::isa::ops::fixpipe_move, ASCSIM_MOVE_TO(target), site);                             \
  }                                                                                                  \
  ASCSIM_FORM_OF_950(name, target, , int /*cache_mode*/)                                             \
  template <typename To, typename From>                                                              \
  void name(To* dst, From* src, uint64_t shape, uint64_t options, ASCSIM_SITE) {                     \
    using namespace ascsim::isa;                                                                     \
    FixPipeMove move = fixpipe_move_of<Space::target>(                                               \
        dst, src, packed_bits(shape, 4, 12), packed_bits(shape, 16, 16), packed_bits(shape, 32, 32), \
        packed_bits(options, 0, 16), packed_bits(options, 32, 2),                                    \
        static_cast<uint64_t>(packed_bits(options, 34, 5) | packed_bits(options, 29) << 5),          \
        packed_bits(options, 39, 3), packed_bits(options, 42) != 0, packed_bits(options, 43) != 0);  \
    if (packed_bits(options, 62) != 0) move.layout = ascsim::isa::Layout::Dn;                        \
    issue(ops::fixpipe_move, move, site);                                                            \
  }
// NOLINTEND(bugprone-macro-parentheses)

ASCSIM_FORMS(copy_matrix_cc_to_gm, Gm)
ASCSIM_FORMS(copy_matrix_cc_to_cbuf, L1)
ASCSIM_FORM_OF_950(copy_matrix_cc_to_ub, Ub,
                   (move.split = static_cast<FixPipeSplit>(split),
                    move.to.owner = is_for_second ? Owner::Vector1 : Owner::Vector0),
                   int split, bool is_for_second)

#undef ASCSIM_FORMS
#undef ASCSIM_FORM_OF_950
#undef ASCSIM_MOVE_TO
#undef ASCSIM_CONVERSION
#undef ASCSIM_FIXPIPE

ASCSIM_NOT_MODELLED(copy_matrix_cc_to_cbuf_b4, "FixPipe's 4-bit results")
ASCSIM_NOT_MODELLED(copy_matrix_cc_to_cbuf_s4, "FixPipe's 4-bit results")
ASCSIM_NOT_MODELLED(copy_matrix_cc_to_gm_s4, "FixPipe's 4-bit results")
ASCSIM_NOT_MODELLED(copy_matrix_cc_to_ub_s4, "FixPipe's 4-bit results")
ASCSIM_NOT_MODELLED(set_quant_post, "FixPipe's second conversion")
