// PTO_ASSERT: checked under _DEBUG only, as on a board.
#pragma once

#ifdef _DEBUG
#define PTO_ASSERT(condition, message) \
  ((condition) ? (void)0 : (__builtin_printf("%s:%d: %s\n", __FILE__, __LINE__, message), __builtin_trap()))
#else
#define PTO_ASSERT(condition, message) ((void)0)
#endif
