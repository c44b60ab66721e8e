// The words that the vendor's compiler adds to C++. On a host they carry no meaning.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier): the names are the vendor's.
#ifndef ASCSIM_DRIVER_READS_KEYWORDS  // it then takes these out after preprocessing
#define __global__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __biasbuf__
#define __fbuf__
#define __kfc_workspace__
#define __simd_vf__
#define __host_aicore__
#endif
#define __aicore__
#define __gm__
#define __ssbuf__
#define __in__
#define __out__
#define __tf__
#define __cce_get_tile_ptr(data) (data)

#ifdef __CCE__
#define __host__
#define __forceinline__ inline
#define __local_mem__
#define __simd_callee__
#define __schedmode__(mode)
#define __disable_kernel_type_autoinfer__
#define __no_simd_vf_fusion__
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)
#define __sync_alias__
#define __sync_noalias__
#define __check_sync_alias__
// Every global of device code is private to its core.
#define __BLOCK_LOCAL__
#define __WORKGROUP_LOCAL__
#endif
// NOLINTEND(bugprone-reserved-identifier)

#ifndef AICORE
#define AICORE
#endif
#ifndef PTO_INLINE
#define PTO_INLINE inline
#endif
#define PTO_INTERNAL inline
#define PTO_INST inline
#ifndef GM_ADDR
#define GM_ADDR __gm__ uint8_t*
#endif
