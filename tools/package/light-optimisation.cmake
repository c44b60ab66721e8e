# Much of the library runs once a run, to read text, to lower a call or to put findings into words. At -O1 it compiles in half the time.
# A precompiled header serves one level, so those files become a target of their own, with the library's settings.
function(ascsim_optimise_lightly)
  set(seldom_run "isa/(ascendc|pto|text)/" "models/chips/chip_(catalog|spec)" "sim/kernel_context/(crash_guard|rehearsal|spin|unshared)" "sim/(explain|files|host|journal|options|run)/"
                 "sim/automatic/account" "sim/checks/(ascend_c_words|findings|stopped_code|source/debug_lines)"
                 "sim/checks/host/(busy_pages|stream_order)" "sim/checks/nan/nan_findings" "sim/values/(dumper|passes)"
                 "sim/checks/(sync/awaited|sync/deadlock|races/race_finding|memory/garbage_outputs)" "traces/pictures/")
  list(JOIN seldom_run "|" pattern)
  get_target_property(sources ascsim_runtime SOURCES)
  set(light "")
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
    if(name MATCHES "^(${pattern})")
      list(APPEND light ${source})
    endif()
  endforeach()
  list(REMOVE_ITEM sources ${light})

  add_library(ascsim_light OBJECT ${light})
  foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS LINK_LIBRARIES PRECOMPILE_HEADERS)
    get_target_property(value ascsim_runtime ${property})
    set_property(TARGET ascsim_light PROPERTY ${property} ${value})
  endforeach()
  target_compile_options(ascsim_light PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
  # They come last, so that the linker keeps the other files' copies of shared templates.
  set_property(TARGET ascsim_runtime PROPERTY SOURCES ${sources} $<TARGET_OBJECTS:ascsim_light>)
endfunction()

# ascsim_leave_unoptimised(TARGET [EXCEPT SOURCE...])
#
# For host code in which a run spends no time. All such targets share one precompiled header.
function(ascsim_leave_unoptimised target)
  cmake_parse_arguments(PARSE_ARGV 1 optimised "" "" EXCEPT)
  target_compile_options(${target} PRIVATE -O0)
  set_source_files_properties(${optimised_EXCEPT} PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
  target_precompile_headers(${target} REUSE_FROM ascsim_unoptimised)
endfunction()

file(CONFIGURE OUTPUT unoptimised.cpp CONTENT "")
add_library(ascsim_unoptimised OBJECT ${PROJECT_BINARY_DIR}/unoptimised.cpp)
target_link_libraries(ascsim_unoptimised PRIVATE ascsim_common)
target_compile_options(ascsim_unoptimised PRIVATE -O0)
target_precompile_headers(ascsim_unoptimised PRIVATE <tools/package/libraries.hpp>)
