file(READ measurements.csv table)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS measurements.csv)
configure_file(built_in_table.cpp.in built_in_table.cpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ascsim_calibration STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/built_in_table.cpp)
target_link_libraries(ascsim_calibration PUBLIC ascsim_runner)
# The simulations take the time, not this code.
ascsim_leave_unoptimised(ascsim_calibration)
