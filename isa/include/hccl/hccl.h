#error "ascsim does not support hccl/hccl.h: it simulates one card, and no communication between cards"
