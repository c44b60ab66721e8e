add_library(ascsim_kernels STATIC
  builtin.cpp comparison.cpp option_rules.cpp
  fa/cases.cpp fa/host.cpp fa/reference.cpp
  matmul/host.cpp matmul/reference.cpp matmul/tiling.cpp)
target_link_libraries(ascsim_kernels PUBLIC ascsim_common ascsim_runtime PRIVATE ascsim_fa ascsim_matmul)

ascsim_add_kernel(ascsim_fa fa/fa_kernel.cpp ARCH dav-c220 dav-c310 OPTIONS ${ASCSIM_KERNEL_OPTIONS})
ascsim_add_kernel(ascsim_matmul matmul/matmul_kernel.cpp ARCH dav-c220-cube dav-c310-cube OPTIONS ${ASCSIM_KERNEL_OPTIONS})

if(ASCSIM_BISHENG)
  include(board.cmake)
endif()
