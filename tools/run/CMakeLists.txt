file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ascsim_runner STATIC ${sources})
target_link_libraries(ascsim_runner PUBLIC ascsim_kernels ascsim_compiler CLI11::CLI11 PRIVATE ${CMAKE_DL_LIBS})
# Only tensors take time here, and optimising CLI11 takes much.
ascsim_leave_unoptimised(ascsim_runner EXCEPT pto_data.cpp tensors.cpp)
