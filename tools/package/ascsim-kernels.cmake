# ascsim_add_kernel(NAME SOURCE... [SHARED] [ARCH ARCH...] [OPTIONS FLAG...] [COMPILER PROGRAM])
#
# Makes a library of device code, built by `ascsim cc`. A target that links it gets the kernels' launchers and the
# simulator. ARCH takes the vendor's names, such as dav-c220-vec or dav-3510; by default the code is for A2/A3 and the
# source tells the kinds of core. The library's include directories and compile definitions apply to the sources.
# Without COMPILER the driver takes clang where it finds one, or else the project's compiler.
function(ascsim_add_kernel name)
  cmake_parse_arguments(PARSE_ARGV 1 kernel "SHARED" "COMPILER" "ARCH;OPTIONS;SOURCES")
  list(TRANSFORM kernel_ARCH PREPEND --cce-aicore-arch=)
  set(includes "$<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>")
  if(NOT ASCSIM_KERNEL_DRIVER)
    set(ASCSIM_KERNEL_DRIVER $<TARGET_FILE:ascsim::cc>)
  endif()

  set(compiler CXX=${CMAKE_CXX_COMPILER})
  if(kernel_COMPILER)
    set(compiler ASCSIM_CXX=${kernel_COMPILER})
  endif()

  set(objects "")
  foreach(source IN LISTS kernel_UNPARSED_ARGUMENTS kernel_SOURCES)
    get_filename_component(path ${source} ABSOLUTE)
    string(MAKE_C_IDENTIFIER ${source} stem)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.${stem}.o)
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${CMAKE_COMMAND} -E env ${compiler} ${ASCSIM_KERNEL_DRIVER} -xcce ${kernel_ARCH}
              ${kernel_OPTIONS} "$<$<BOOL:${includes}>:-I$<JOIN:${includes},;-I>>"
              "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>" -MD -MF ${object}.d -c ${path} -o ${object}
      DEPENDS ${path} $<TARGET_FILE:ascsim::cc>
      DEPFILE ${object}.d
      COMMENT "Building kernel ${source}"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects ${object})
  endforeach()
  if(NOT objects)
    message(FATAL_ERROR "ascsim_add_kernel(${name}) needs a source file")
  endif()

  if(kernel_SHARED)
    add_library(${name} SHARED ${objects})
  else()
    add_library(${name} STATIC ${objects})
  endif()
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${name} PUBLIC ascsim::ascsim)
endfunction()
