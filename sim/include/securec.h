/* The two bounded copies that host programs take from the vendor's secure C library. */
#pragma once

#include <errno.h>
#include <string.h>

#ifndef EOK
#define EOK 0
#endif

static inline int memcpy_s(void* dest, size_t destMax, const void* src, size_t count) {
  if (!dest || !src) return EINVAL;
  if (count > destMax) return ERANGE;
  memmove(dest, src, count);
  return EOK;
}

static inline int memset_s(void* dest, size_t destMax, int value, size_t count) {
  if (!dest) return EINVAL;
  if (count > destMax) return ERANGE;
  memset(dest, value, count);
  return EOK;
}
