find_package(Catch2 REQUIRED)
find_package(ZLIB REQUIRED)
list(APPEND CMAKE_MODULE_PATH ${Catch2_DIR})
include(Catch)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(ascsim_test_support STATIC support/bare_core.cpp support/bench.cpp support/source_folder.cpp)
set_source_files_properties(support/source_folder.cpp PROPERTIES COMPILE_DEFINITIONS ASCSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(ascsim_test_support PUBLIC ascsim_common ascsim_runtime Catch2::Catch2)
if(Catch2_VERSION VERSION_LESS 3)
  target_sources(ascsim_test_support PRIVATE support/main.cpp)
else()
  target_link_libraries(ascsim_test_support PUBLIC Catch2::Catch2WithMain)
endif()
# Tests spend their time in the simulator and in the compiler, so they are not optimised themselves.
target_compile_options(ascsim_test_support PUBLIC -O0 -fPIC)
if(ASCSIM_SANITIZE)
  # The sanitizers watch the product. Instrumenting the assertions too would only lengthen the build.
  target_compile_options(ascsim_test_support PUBLIC -fno-sanitize=all)
  target_compile_definitions(ascsim_test_support PUBLIC ASCSIM_SANITIZED)
endif()
target_precompile_headers(ascsim_test_support PRIVATE <tools/package/libraries.hpp> <tests/support/catch.hpp>)
set_source_files_properties(support/main.cpp sim/random_program.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

set(timeout 300)
if(ASCSIM_SANITIZE)
  set(timeout 3000)
endif()

# Each test case runs in a process of its own. Kernels are lambdas, compiled as device code of one generation.
set(macros_of_a2a3 __NPU_ARCH__=2201 __CCE_AICORE__=220)
set(macros_of_950 __NPU_ARCH__=3510 __CCE_AICORE__=310)
function(ascsim_add_test_program name generation sources)
  add_executable(${name}_tests ${sources})
  target_compile_definitions(${name}_tests PRIVATE ${macros_of_${generation}})
  target_link_libraries(${name}_tests PRIVATE ascsim_test_support ${ARGN})
  target_precompile_headers(${name}_tests REUSE_FROM ascsim_test_support)
  catch_discover_tests(${name}_tests TEST_PREFIX ${name}/ PROPERTIES TIMEOUT ${timeout})
endfunction()

# One program for a folder and its subfolders, and a second for the files named *_950_test.cpp.
function(ascsim_add_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  set(for_950 ${sources})
  list(FILTER for_950 INCLUDE REGEX "_950_test\\.cpp$")
  list(FILTER sources EXCLUDE REGEX "_950_test\\.cpp$")
  ascsim_add_test_program(${folder} a2a3 "${sources}" ${ARGN})
  if(for_950)
    ascsim_add_test_program(${folder}_950 950 "${for_950}" ${ARGN})
  endif()
endfunction()

ascsim_add_tests(isa hwy::hwy)
set_source_files_properties(isa/numbers_test.cpp PROPERTIES COMPILE_DEFINITIONS HWY_COMPILE_ALL_ATTAINABLE)
ascsim_add_tests(models ${ASCSIM_SYSTEMC})
target_compile_definitions(models_tests PRIVATE SC_CPLUSPLUS=${ASCSIM_SYSTEMC_STANDARD}L)
ascsim_add_tests(sim)
target_sources(sim_tests PRIVATE sim/random_program.cpp)
set_source_files_properties(sim/random_program.cpp PROPERTIES COMPILE_OPTIONS -O1)
ascsim_add_tests(traces)
ascsim_add_tests(kernels ascsim_cli)
# The mutation test stands between the built-in kernels and these two functions.
set(synchronise _ZN6ascsim3isa11synchroniseERKNS0_4SyncE)
set(await _ZN6ascsim3isa15wait_for_eventsERKNS0_4CallE) # each tile call begins with it
target_link_options(kernels_tests PRIVATE LINKER:--wrap=${synchronise},--wrap=${await})
# With lines of its own, it would count as a part of the kernel.
set_source_files_properties(kernels/mutation_test.cpp PROPERTIES COMPILE_OPTIONS -g0 SKIP_PRECOMPILE_HEADERS ON)
target_compile_definitions(kernels_tests PRIVATE ASCSIM_SYNCHRONISE_SYMBOL="${synchronise}" ASCSIM_AWAIT_SYMBOL="${await}")
# And another between them and each register instruction.
set(record _ZN6ascsim3isa6recordENS0_19RegisterInstructionEPKcNS0_4SiteEPKv)
target_link_options(kernels_tests PRIVATE LINKER:--wrap=${record})
target_compile_definitions(kernels_tests PRIVATE ASCSIM_RECORD_SYMBOL="${record}")
ascsim_add_tests(tools ascsim_cli probe_kernel pointer_kernel ZLIB::ZLIB)
ascsim_add_kernel(pointer_kernel tools/pointer_kernel.cpp ARCH dav-c220-vec OPTIONS ${ASCSIM_KERNEL_OPTIONS})
ascsim_add_kernel(probe_kernel tools/probe_kernel.cpp ARCH dav-c220 dav-c310 OPTIONS ${ASCSIM_KERNEL_OPTIONS})
add_dependencies(tools_tests ascsim)

# Those kernels are clang's work where there is one, so their tests run again on the work of the project's compiler. The
# macro makes ccache tell the two apart.
ascsim_add_kernel(own_compiler_pointers tools/pointer_kernel.cpp ARCH dav-c220-vec OPTIONS ${ASCSIM_KERNEL_OPTIONS}
                  -DASCSIM_OWN_COMPILER COMPILER ${CMAKE_CXX_COMPILER})
ascsim_add_kernel(own_compiler_probe tools/probe_kernel.cpp ARCH dav-c220 dav-c310 OPTIONS ${ASCSIM_KERNEL_OPTIONS}
                  -DASCSIM_OWN_COMPILER COMPILER ${CMAKE_CXX_COMPILER})
ascsim_add_test_program(own_compiler a2a3 "tools/pointer_test.cpp;tools/kernel_compiler_test.cpp" own_compiler_pointers
                        own_compiler_probe)

# It needs no simulator, so it is quickly built. By hand: build/tests/check_refusals FILE...
add_executable(check_refusals support/check_refusals.cpp)
target_link_libraries(check_refusals PRIVATE ascsim_compiler)
target_compile_options(check_refusals PRIVATE -O0)
file(GLOB refused CONFIGURE_DEPENDS isa/refused/*.cpp)
foreach(source IN LISTS refused)
  get_filename_component(family ${source} NAME_WE)
  add_test(NAME refused/${family} COMMAND check_refusals ${source})
endforeach()
add_test(NAME own_compiler/refused/sync COMMAND check_refusals ${CMAKE_CURRENT_SOURCE_DIR}/isa/refused/sync.cpp)
set_tests_properties(own_compiler/refused/sync PROPERTIES ENVIRONMENT ASCSIM_CXX=${CMAKE_CXX_COMPILER})

add_subdirectory(debugging)
add_subdirectory(python)
add_subdirectory(report)
