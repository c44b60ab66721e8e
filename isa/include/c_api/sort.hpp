// The C API's sorting and transposing, which work on UB in both generations.
#pragma once

#include "c_api/call.hpp"

inline constexpr uint8_t ASC_C_API_MRGSORT_ELEMENT_LEN = 4;

ASCSIM_C_CALLS(Vector, transpose, (ASCSIM_POINTERS), vtranspose(dst, src, site))
ASCSIM_C_CALLS(Vector, bitsort, (ASCSIM_POINTERS, uint32_t* indices, int64_t repeats),
               vbitsort(dst, src, indices, repeats, site))
ASCSIM_C_CALLS(Vector, mrgsort4,
               (auto* dst, auto* const* lists, int64_t repeats, int64_t pairs0, int64_t pairs1, int64_t pairs2,
                int64_t pairs3, bool until_exhausted, int64_t list_bits),
               vmrgsort4(dst, lists, repeats, pairs0, pairs1, pairs2, pairs3, until_exhausted, list_bits, site))

ASCSIM_C_CALL(Vector, set_va_reg, (ub_addr8_t which, auto* const* lines),
              set_va_reg_sb(which, reinterpret_cast<const uint64_t*>(lines), site))
ASCSIM_C_CALL(Vector, get_vms4_sr, (uint16_t * counts), const int64_t word = get_vms4_sr(site);
              __builtin_memcpy(counts, &word, sizeof word))
