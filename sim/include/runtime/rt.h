/* The calls of the vendor's lower runtime that kernels' host programs use. */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using): this header is C too. */
typedef int32_t rtError_t;
typedef void* rtStream_t;
/* NOLINTEND(modernize-use-using) */

static const rtError_t RT_ERROR_NONE = 0;
#define RT_STREAM_PRIORITY_DEFAULT (0U)

rtError_t rtSetDevice(int32_t device);
rtError_t rtGetAiCoreCount(uint32_t* count);
rtError_t rtStreamCreate(rtStream_t* stream, int32_t priority);
rtError_t rtStreamDestroy(rtStream_t stream);
rtError_t rtStreamSynchronize(rtStream_t stream);

/* Added to the pointer of a GlobalTensor, it makes loads and stores go past L2. */
rtError_t rtGetL2CacheOffset(uint32_t deviceId, uint64_t* offset);

/* The address that a kernel gives to set_ffts_base_addr. */
rtError_t rtGetC2cCtrlAddr(uint64_t* addr, uint32_t* len);

#ifdef __cplusplus
}
#endif
