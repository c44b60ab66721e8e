include(${CMAKE_CURRENT_LIST_DIR}/ascsim-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/ascsim-kernels.cmake)
