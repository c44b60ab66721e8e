find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ascsim_compare STATIC ${sources})
target_link_libraries(ascsim_compare PUBLIC ascsim_common ascsim_runtime PRIVATE ascsim_calibration CLI11::CLI11 ZLIB::ZLIB)
# Only reading a trace takes time. g++ 12 crashes on that file at -O2.
target_compile_options(ascsim_compare PRIVATE -O0)
set_source_files_properties(trace_reader.cpp PROPERTIES COMPILE_OPTIONS -O1)
