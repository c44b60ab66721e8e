#error "ascsim does not support pto/comm/async/sdma or TPREFETCH_ASYNC: the SDMA engine is not modelled"
