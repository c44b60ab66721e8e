add_library(ascsim_kernels STATIC
  builtin.cpp comparison.cpp option_rules.cpp
  conv2d/host.cpp conv2d/reference.cpp conv2d/tiling.cpp
  fa/cases.cpp fa/fused.cpp fa/host.cpp fa/options.cpp fa/reference.cpp fa/unfused.cpp
  matmul/host.cpp matmul/reference.cpp matmul/tiling.cpp
  probes/compute_probes.cpp probes/memory_probes.cpp probes/probe.cpp probes/schedule_probe.cpp
  softmax/host.cpp softmax/reference.cpp
  topk/host.cpp topk/reference.cpp)
target_link_libraries(ascsim_kernels PUBLIC ascsim_common ascsim_runtime PRIVATE ascsim_fa ascsim_matmul ascsim_probes
                      ascsim_softmax_buffer ascsim_softmax_tile ascsim_topk ascsim_conv2d)
# Only the references take time.
ascsim_leave_unoptimised(ascsim_kernels EXCEPT comparison.cpp conv2d/reference.cpp fa/reference.cpp matmul/reference.cpp
                         softmax/reference.cpp topk/reference.cpp)

# These reach memory by instructions alone, so they compile and run faster without the hooks for pointers.
list(APPEND ASCSIM_KERNEL_OPTIONS -DASCSIM_NO_PLAIN_POINTERS)
ascsim_add_kernel(ascsim_fa fa/fa_kernel.cpp ARCH dav-c220 dav-c310 OPTIONS ${ASCSIM_KERNEL_OPTIONS})
ascsim_add_kernel(ascsim_fa_rows fa/row_kernels.cpp ARCH dav-c220-vec dav-c310-vec OPTIONS ${ASCSIM_KERNEL_OPTIONS})
target_link_libraries(ascsim_kernels PRIVATE ascsim_fa_rows)
ascsim_add_kernel(ascsim_matmul matmul/matmul_kernel.cpp ARCH dav-c220-cube dav-c310-cube OPTIONS ${ASCSIM_KERNEL_OPTIONS})
ascsim_add_kernel(ascsim_conv2d conv2d/conv2d_kernel.cpp ARCH dav-c220-cube dav-c310-cube OPTIONS ${ASCSIM_KERNEL_OPTIONS})
ascsim_add_kernel(ascsim_topk topk/topk_kernel.cpp ARCH dav-c220-vec dav-c310-vec OPTIONS ${ASCSIM_KERNEL_OPTIONS})
# The probes let their user fill all of UB.
ascsim_add_kernel(ascsim_probes probes/probes_kernel.cpp ARCH dav-c220 dav-c310
                  OPTIONS ${ASCSIM_KERNEL_OPTIONS} --cce-disable-vf-stack-reserved-ubuf --cce-disable-asc-reserved-ubuf)
ascsim_add_kernel(ascsim_library_probe probes/library_kernel.cpp ARCH dav-2201 dav-3510 OPTIONS ${ASCSIM_KERNEL_OPTIONS})
ascsim_add_kernel(ascsim_schedule_probe probes/schedule_kernel.cpp ARCH dav-c220-cube dav-c310-cube
                  OPTIONS ${ASCSIM_KERNEL_OPTIONS})
target_link_libraries(ascsim_kernels PRIVATE ascsim_library_probe ascsim_schedule_probe)
ascsim_add_kernel(ascsim_softmax_buffer softmax/buffer_kernel.cpp ARCH dav-c220-vec dav-c310-vec
                  OPTIONS ${ASCSIM_KERNEL_OPTIONS})
ascsim_add_kernel(ascsim_softmax_tile softmax/tile_kernel.cpp ARCH dav-c220-vec dav-c310-vec
                  OPTIONS ${ASCSIM_KERNEL_OPTIONS} --cce-pto-auto-enable)
ascsim_add_kernel(ascsim_softmax_registers softmax/register_kernel.cpp ARCH dav-c310-vec OPTIONS ${ASCSIM_KERNEL_OPTIONS})
target_link_libraries(ascsim_kernels PRIVATE ascsim_softmax_registers)
foreach(kernel IN ITEMS matmul softmax)
  ascsim_add_kernel(ascsim_${kernel}_ascendc ${kernel}/ascendc_kernel.cpp ARCH dav-2201 dav-3510
                    OPTIONS ${ASCSIM_KERNEL_OPTIONS})
  target_link_libraries(ascsim_kernels PRIVATE ascsim_${kernel}_ascendc)
endforeach()

if(ASCSIM_BISHENG)
  include(board.cmake)
endif()
