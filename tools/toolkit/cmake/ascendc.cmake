# The vendor's older way to build kernels: it enables the language by itself.
include(${CMAKE_CURRENT_LIST_DIR}/ASCConfig.cmake)
enable_language(ASC)
