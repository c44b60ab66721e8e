# Much of the library runs once a run, to read text or to put findings into words. At -O1 it compiles in half the time.
# A precompiled header serves one level, so those files become a target of their own, with the library's settings.
function(ascsim_optimise_lightly)
  set(seldom_run "isa/text/" "models/chip_(catalog|spec)" "sim/(explain|files|host)/" "sim/(summary|terminal_summary)"
                 "sim/automatic/account" "sim/checks/(findings|stopped_code|source/debug_lines)"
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
