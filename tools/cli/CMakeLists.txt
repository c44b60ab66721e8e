file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(ascsim_cli STATIC ${sources})
target_link_libraries(ascsim_cli PUBLIC ascsim_kernels ascsim_compiler ascsim_calibration ascsim_compare PRIVATE ascsim_sweep CLI11::CLI11 ${CMAKE_DL_LIBS})
# Only tensors take time here, and optimising CLI11 takes much.
ascsim_leave_unoptimised(ascsim_cli EXCEPT pto_data.cpp tensors.cpp)

add_executable(ascsim main.cpp)
target_link_libraries(ascsim PRIVATE ascsim_cli)
