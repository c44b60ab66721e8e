# find_package(ASC): lets a project enable the language ASC, which ascsim's driver compiles.
get_filename_component(ASCSIM_TOOLKIT_MODULES ${CMAKE_CURRENT_LIST_DIR} REALPATH)
get_filename_component(ASCSIM_TOOLKIT ${ASCSIM_TOOLKIT_MODULES} DIRECTORY)
list(APPEND CMAKE_MODULE_PATH ${ASCSIM_TOOLKIT_MODULES})
if(NOT ASCEND_CANN_PACKAGE_PATH)
  set(ASCEND_CANN_PACKAGE_PATH ${ASCSIM_TOOLKIT})
endif()

function(ascendc_compile_definitions)
  target_compile_definitions(${ARGN})
endfunction()

function(ascendc_compile_options)
  target_compile_options(${ARGN})
endfunction()

function(ascendc_include_directories)
  target_include_directories(${ARGN})
endfunction()
