file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ascsim_sweep STATIC ${sources})
target_link_libraries(ascsim_sweep PUBLIC ascsim_runner)
# The simulations take the time, not this code.
ascsim_leave_unoptimised(ascsim_sweep)
