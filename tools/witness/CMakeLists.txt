# It is loaded into other people's programs, so it needs only the C library, and no sanitizer's runtime.
add_library(ascsim_preload MODULE preload/calls.cpp preload/log.cpp)
set_target_properties(ascsim_preload PROPERTIES OUTPUT_NAME ascsim-witness CXX_VISIBILITY_PRESET hidden)
target_include_directories(ascsim_preload PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(ascsim_preload PRIVATE ${ASCSIM_WARNINGS} -O2 -fno-exceptions -fno-sanitize=all)
target_link_options(ascsim_preload PRIVATE -fno-sanitize=all LINKER:--as-needed)
target_link_libraries(ascsim_preload PRIVATE ${CMAKE_DL_LIBS})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# The compiler driver links it, and does not load the simulator.
add_library(ascsim_witness STATIC ${sources} ${PROJECT_SOURCE_DIR}/sim/files/digest.cpp)
target_link_libraries(ascsim_witness PUBLIC ascsim_common PRIVATE PkgConfig::Xxhash)
target_compile_options(ascsim_witness PRIVATE -O1)
add_dependencies(ascsim_witness ascsim_preload)
