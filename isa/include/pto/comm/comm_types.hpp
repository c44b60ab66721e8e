#error "ascsim does not support pto/comm/comm_types.hpp: it simulates one card, and no communication between cards"
