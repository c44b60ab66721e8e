file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
target_sources(ascsim_runtime PRIVATE ${sources})

# The matrix kernel keeps arrays of vectors, which sizeless vector types do not allow; Arm hosts use NEON.
target_compile_definitions(ascsim_runtime PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

# Newer Highway leaves out the scalar target unless asked.
file(GLOB dispatched CONFIGURE_DEPENDS machine/simd/*.cpp)
set_source_files_properties(${dispatched} TARGET_DIRECTORY ascsim_runtime
                            PROPERTIES COMPILE_DEFINITIONS HWY_COMPILE_ALL_ATTAINABLE)
# Unoptimised, g++ cannot compile some of Highway's AVX-512 code.
set_source_files_properties(${dispatched} TARGET_DIRECTORY ascsim_runtime
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Debug>:-O1> SKIP_PRECOMPILE_HEADERS ON)
