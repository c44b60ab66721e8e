# The vendor splits Ascend C into many headers, and kernels may include any of them. Here each is one line.
function(ascsim_name_headers text)
  foreach(name IN LISTS ARGN)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/ascsim/names/${name}.h CONTENT "${text}\n" @ONLY)
  endforeach()
endfunction()

set(interfaces
    atomic block_sync cache common data_copy determine_compute_sync dump_tensor fixpipe limits list_tensor mm
    mm_bitmode proposal scalar set_atomic swap_mem sys_var utils vec_bilinearinterpolation vec_binary
    vec_binary_scalar vec_brcb vec_cmpsel vec_createvecindex vec_duplicate vec_gather vec_gather_mask vec_mulcast
    vec_reduce vec_scatter vec_ternary_scalar vec_transpose vec_unary vec_vconv)
list(TRANSFORM interfaces REPLACE ".+" "operator_\\0_intf")
set(structs binary brcb data_copy fixpipe gather mm proposal transpose unary vdeq)
list(TRANSFORM structs PREPEND struct_)
foreach(name IN LISTS interfaces structs ITEMS basic_intf cube_intf vec_intf operator_intf prof_trace_intf tpipe)
  ascsim_name_headers("#include <kernel_operator.h>" kernel_${name} basic_api/kernel_${name})
endforeach()

# A project may well give these names to headers of its own, so the compiler looks in their folder last.
foreach(name base_types common log tensor type utils)
  ascsim_name_headers("#include <kernel_operator.h>" last/kernel_${name} basic_api/kernel_${name})
endforeach()

ascsim_name_headers("#include <kernel_operator.h>"
  basic_api/reg_compute/kernel_reg_compute_intf basic_api/reg_compute/kernel_reg_compute_utils
  reg_compute/kernel_reg_compute_intf std/algorithm std/tuple std/type_traits std/utility utils/std/algorithm
  utils/std/tuple utils/debug/asc_assert utils/debug/asc_dump utils/debug/asc_printf)

# The advanced calls have a header each, under adv_api, or under lib in older toolkits.
function(ascsim_name_calls family)
  foreach(call IN LISTS ARGN)
    ascsim_name_headers("#include <kernel_operator.h>" adv_api/${family}/${call} lib/${family}/${call})
  endforeach()
endfunction()
ascsim_name_calls(activation geglu gelu logsoftmax reglu sigmoid silu simplesoftmax softmax softmaxflash softmaxflashv2
  softmaxflashv3 softmaxgrad swiglu swish)
ascsim_name_calls(filter dropout)
ascsim_name_calls(index arithprogression)
ascsim_name_calls(math acos acosh asin asinh atan atanh axpy bitwise_and bitwise_not bitwise_or bitwise_xor ceil clamp
  cos cosh cumsum digamma erf erfc exp floor fma fmod frac hypot is_finite is_inf is_nan lgamma log logical_and
  logical_ands logical_not logical_or logical_ors logical_xor philox power rint round sign sin sincos sinh tan tanh
  trunc where xor)
ascsim_name_calls(normalization batchnorm deepnorm groupnorm layernorm layernormgrad layernormgradbeta normalize rmsnorm
  welfordfinalize)
ascsim_name_calls(pad broadcast pad)
ascsim_name_calls(quantization antiquantize ascend_antiquant ascend_dequant ascend_quant dequantize quantize)
ascsim_name_calls(reduce mean reduce reduce_xor_sum sum)
ascsim_name_calls(select selectwithbytesmask)
ascsim_name_calls(sort sort topk)
ascsim_name_calls(transpose confusion_transpose transdata)
ascsim_name_calls(utils init_global_memory)

ascsim_name_headers("#include <ascendc/library/matmul.hpp>" lib/matmul_intf lib/matrix/matmul/matmul lib/matmul/matmul
  lib/matmul/matmul_intf adv_api/matmul_intf adv_api/matmul/matmul adv_api/matmul/matmul_intf)
ascsim_name_headers("#include <kernel_tiling/kernel_tiling.h>" adv_api/kernel_tiling)
ascsim_name_headers("#include <tiling/tiling_api.h>" adv_api/tiling_api)
ascsim_name_headers("#include <tiling/platform/platform_ascendc.h>" platform/platform_ascendc)
ascsim_name_headers("#include <tensor_api/tensor.h>" include/tensor_api/tensor)

ascsim_name_headers("#include <c_api/asc_simd.h>" c_api/utils_intf c_api/atomic/atomic c_api/cache_ctrl/cache_ctrl
  c_api/cube_compute/cube_compute c_api/cube_datamove/cube_datamove c_api/misc/misc c_api/reg_compute/reg_convert
  c_api/reg_compute/reg_load c_api/reg_compute/reg_store c_api/reg_compute/reg_vector c_api/scalar_compute/scalar_compute
  c_api/sync/sync c_api/sys_var/sys_var c_api/vector_compute/vector_compute c_api/vector_datamove/vector_datamove)
ascsim_name_headers("#error \"SIMT is not supported\"" simt_api/asc_simt)
