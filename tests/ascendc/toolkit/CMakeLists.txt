# Builds as a project for CANN does, by the language ASC and by the older ascendc_library.
cmake_minimum_required(VERSION 3.16)
set(CMAKE_ASC_ARCHITECTURES dav-3510)
find_package(ASC REQUIRED)
project(for_cann LANGUAGES ASC CXX)

set_source_files_properties(launches_kernel.cpp scale_kernel.cpp PROPERTIES LANGUAGE ASC)
add_executable(by_language launches_kernel.cpp scale_kernel.cpp)
target_compile_definitions(by_language PRIVATE TILING_KEY_VAR=2)
target_link_libraries(by_language PRIVATE tiling_api platform m)

set(SOC_VERSION Ascend950PR_9599)
include($ENV{ASCEND_HOME_PATH}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
ascendc_library(kernels STATIC scale_kernel.cpp)
ascendc_compile_definitions(kernels PRIVATE -DTILING_KEY_VAR=2)
add_executable(by_name ${NAMED_LAUNCH})
target_include_directories(by_name PRIVATE ../../faults)
target_link_libraries(by_name PRIVATE host_intf_pub kernels ascendcl)
