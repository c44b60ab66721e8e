#error "ascsim does not support Ascend C (kernel_operator.h): it runs kernels written in the PTO tile instruction set"
