if(NOT EXISTS "${CMAKE_ASC_COMPILER}")
  message(FATAL_ERROR "There is no Ascend C compiler at '${CMAKE_ASC_COMPILER}'. Remove the build folder, and configure under `ascsim exec`.")
endif()
