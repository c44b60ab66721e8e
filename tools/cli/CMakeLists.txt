file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(ascsim_cli STATIC ${sources})
target_link_libraries(ascsim_cli PUBLIC ascsim_runner ascsim_calibration ascsim_compare ascsim_sweep)
# The simulations take the time, not this code.
ascsim_leave_unoptimised(ascsim_cli)

add_executable(ascsim main.cpp)
target_link_libraries(ascsim PRIVATE ascsim_cli)
