file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ascsim_compare STATIC ${sources})
target_link_libraries(ascsim_compare PUBLIC ascsim_common ascsim_runtime PRIVATE ascsim_calibration ascsim_gzip)
# Only reading JSON takes time.
ascsim_leave_unoptimised(ascsim_compare EXCEPT summary_reader.cpp trace_reader.cpp)
