#error "ascsim does not support pto/comm/pto_comm_inst.hpp: it simulates one card, and no communication between cards"
