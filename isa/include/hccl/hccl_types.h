#error "ascsim does not support hccl/hccl_types.h: it simulates one card, and no communication between cards"
