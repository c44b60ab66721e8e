# Lays out, in the build folder, the tree that stands in for CANN. Its links are relative, so it is installed as it is.
set(ASCSIM_VENDOR_LIBRARIES
    runtime runtime_camodel ascendcl acl_rt tiling_api platform c_sec nnopbase register graph_base ascendalog
    unified_dlog ascendc_runtime ascend_dump error_manager profapi msprofiler mmpa)
set(toolkit ${PROJECT_BINARY_DIR}/lib/ascsim/toolkit)

# The target is given from the prefix of the installation, and the names from the toolkit.
function(ascsim_link_in_toolkit target)
  foreach(name IN LISTS ARGN)
    get_filename_component(folder ${toolkit}/${name} DIRECTORY)
    file(MAKE_DIRECTORY ${folder})
    file(RELATIVE_PATH relative ${folder} ${PROJECT_BINARY_DIR}/${target})
    file(CREATE_LINK ${relative} ${toolkit}/${name} SYMBOLIC)
  endforeach()
endfunction()

set(machine ${CMAKE_SYSTEM_PROCESSOR}-linux)
foreach(folder IN ITEMS bin compiler/ccec_compiler/bin tools/bisheng_compiler/bin ${machine}/ccec_compiler/bin)
  ascsim_link_in_toolkit(bin/ascsim-cc ${folder}/bisheng ${folder}/ccec)
endforeach()
foreach(library IN LISTS ASCSIM_VENDOR_LIBRARIES)
  ascsim_link_in_toolkit(lib/libascsim.so lib64/lib${library}.so)
endforeach()
ascsim_link_in_toolkit(lib/libascsim.so lib64/libascsim.so loaded/libascsim.so loaded/libascendcl.so)
ascsim_link_in_toolkit(include/ascsim/host include ${machine}/include runtime/include)
ascsim_link_in_toolkit(lib/ascsim/toolkit/lib64 ${machine}/lib64 runtime/lib64)
ascsim_link_in_toolkit(lib/ascsim/toolkit/cmake compiler/tikcpp/ascendc_kernel_cmake tools/tikcpp/ascendc_kernel_cmake)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR} ${CMAKE_CURRENT_LIST_DIR}/cmake/*)
foreach(file IN LISTS modules ITEMS set_env.sh gdb/printers.py)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${file} ${toolkit}/${file} COPYONLY)
endforeach()
ascsim_link_in_toolkit(lib/ascsim/toolkit/set_env.sh bin/setenv.bash)

set(python ${PROJECT_SOURCE_DIR}/tools/python)
set(packages ${toolkit}/python/site-packages)
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${python} ${python}/ascsim/*.py ${python}/torch_npu/*.py
     ${python}/torch_npu/*.h)
foreach(file IN LISTS modules ITEMS sitecustomize.py ascsim/py.typed torch_npu/device.cpp)
  configure_file(${python}/${file} ${packages}/${file} COPYONLY)
endforeach()
ascsim_link_in_toolkit(lib/libascsim.so python/site-packages/torch_npu/lib/libtorch_npu.so)
foreach(folder IN ITEMS acl runtime)
  ascsim_link_in_toolkit(include/ascsim/host/${folder} python/site-packages/torch_npu/include/${folder})
endforeach()
# By these pytest finds the plugin, and PyTorch the device, as they would after an installation.
file(CONFIGURE OUTPUT ${packages}/ascsim.dist-info/METADATA
     CONTENT "Metadata-Version: 2.1\nName: ascsim\nVersion: ${PROJECT_VERSION}\n")
file(CONFIGURE OUTPUT ${packages}/ascsim.dist-info/entry_points.txt
     CONTENT "[pytest11]\nascsim = ascsim.pytest_plugin\n[torch.backends]\nascsim = ascsim.torch_autoload:load\n")

include(${CMAKE_CURRENT_LIST_DIR}/header-names.cmake)
