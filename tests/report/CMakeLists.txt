add_executable(sample_report sample_report.cpp)
target_link_libraries(sample_report PRIVATE ascsim_common ascsim_runtime)
add_dependencies(sample_report ascsim)

foreach(browser chromium firefox)
  foreach(suite timeline runs finding_the_way)
    set(name report/${browser}/${suite})
    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${browser} ${CMAKE_CURRENT_SOURCE_DIR}/${suite}.test.js)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300
      ENVIRONMENT "ASCSIM=$<TARGET_FILE:ascsim>;SAMPLE_REPORT=$<TARGET_FILE:sample_report>")
  endforeach()
endforeach()
