file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ascsim_compare STATIC ${sources})
target_link_libraries(ascsim_compare PUBLIC ascsim_common ascsim_runtime PRIVATE ascsim_calibration ZLIB::ZLIB)
# Only reading a trace takes time.
list(FILTER sources EXCLUDE REGEX "/trace_reader\\.cpp$")
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O0)
