#error "ascsim does not support hccl/hccl_comm.h: it simulates one card, and no communication between cards"
