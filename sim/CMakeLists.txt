file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
target_sources(ascsim_runtime PRIVATE ${sources})
target_link_libraries(ascsim_runtime PRIVATE ${CMAKE_DL_LIBS})
