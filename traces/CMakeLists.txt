file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
target_sources(ascsim_runtime PRIVATE ${sources})
