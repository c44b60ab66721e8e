cmake_minimum_required(VERSION 3.21)
project(ascsim VERSION 0.3.0 DESCRIPTION "A cycle-approximate simulator of Ascend AI Cores" LANGUAGES CXX)

option(ASCSIM_BUILD_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(ASCSIM_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)
option(ASCSIM_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(ASCSIM_SANITIZE_THREADS "Build with the thread sanitizer of g++" OFF)
option(ASCSIM_BISHENG "Also build the kernels for a board, with CANN's bisheng (untried)" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>)

include(tools/package/compiler-cache.cmake)

# Set by environment.yml. Otherwise the system's headers would be mixed with the environment's libraries.
if("$ENV{ASCSIM_CONDA}")
  list(APPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
endif()
find_package(PkgConfig REQUIRED)
# Distributions describe SystemC for pkg-config. Its own CMake build installs only a CMake package.
pkg_check_modules(SystemC IMPORTED_TARGET systemc)
if(SystemC_FOUND)
  set(ASCSIM_SYSTEMC PkgConfig::SystemC)
else()
  find_package(SystemCLanguage REQUIRED CONFIG)
  set(ASCSIM_SYSTEMC SystemC::systemc)
endif()
pkg_check_modules(Libdw REQUIRED IMPORTED_TARGET libdw)
pkg_check_modules(Xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_package(Threads REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(hwy REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(tsl-robin-map REQUIRED)
find_package(Boost REQUIRED CONFIG COMPONENTS filesystem iostreams)
find_package(cereal REQUIRED)

# Boost.Iostreams without its definitions, which only Windows needs and which would go into every file's flags.
add_library(ascsim_gzip INTERFACE)
target_link_libraries(ascsim_gzip INTERFACE $<LINK_ONLY:Boost::iostreams>)

# Partial designated initialisers are how operands and plans are written, hence the one exception.
set(ASCSIM_WARNINGS -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(ASCSIM_WARNINGS_AS_ERRORS)
  list(APPEND ASCSIM_WARNINGS -Werror)
endif()

if(ASCSIM_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
# SystemC switches stacks behind this sanitizer's back, so it is not told of calls and returns.
if(ASCSIM_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread --param=tsan-instrument-func-entry-exit=0 -O1 -g1)
  add_link_options(-fsanitize=thread)
endif()

# What all of the project's own C++ is compiled with.
add_library(ascsim_common INTERFACE)
target_include_directories(ascsim_common INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/isa/include
                                                   ${PROJECT_SOURCE_DIR}/sim/include)
target_compile_options(ascsim_common INTERFACE ${ASCSIM_WARNINGS} -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
target_link_libraries(ascsim_common INTERFACE fmt::fmt Boost::headers nlohmann_json::nlohmann_json tsl::robin_map)

# One shared library, so that a process holds one simulated device however many kernels it loads. Users need none of
# its dependencies' headers. It stays loaded, as it writes its results when the process ends.
add_library(ascsim_runtime SHARED)
add_library(ascsim::ascsim ALIAS ascsim_runtime)
set_target_properties(ascsim_runtime PROPERTIES OUTPUT_NAME ascsim EXPORT_NAME ascsim)
target_include_directories(ascsim_runtime INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/isa/include;${PROJECT_SOURCE_DIR}/sim/include>"
  "$<INSTALL_INTERFACE:include/ascsim/device;include/ascsim/host>")
target_link_libraries(ascsim_runtime PRIVATE ascsim_common ${ASCSIM_SYSTEMC} PkgConfig::Libdw PkgConfig::Xxhash cereal::cereal Threads::Threads ICU::uc ascsim_gzip hwy::hwy)
# Frame pointers lead from the scalar unit to the callers in a kernel.
target_compile_options(ascsim_runtime PRIVATE -fno-semantic-interposition -fno-omit-frame-pointer $<$<CONFIG:>:-O2>)
if(ASCSIM_SANITIZE)
  target_compile_options(ascsim_runtime PRIVATE -O1) # unoptimised, the tests would take hours
endif()
# In brackets, the header goes in without the path of this clone, which would keep clones from sharing compilations.
target_precompile_headers(ascsim_runtime PRIVATE <tools/package/libraries.hpp>)
# It calls its own functions, and not a program's unoptimised copies of the same templates.
target_link_options(ascsim_runtime PRIVATE LINKER:-z,nodelete,-Bsymbolic-functions)

include(tools/package/ascsim-kernels.cmake)
include(tools/package/light-optimisation.cmake)
# The project's own device code is held to the same warnings as the rest.
set(ASCSIM_KERNEL_OPTIONS -O1 ${ASCSIM_WARNINGS} -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)

add_subdirectory(isa)
add_subdirectory(models)
add_subdirectory(traces)
add_subdirectory(sim)
ascsim_optimise_lightly()
add_subdirectory(tools)
add_subdirectory(kernels)

if(PROJECT_IS_TOP_LEVEL)
  include(tools/package/install.cmake)
endif()

if(ASCSIM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
