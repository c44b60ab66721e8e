# The installed tree finds its parts by relative paths, so it can be moved.
set_target_properties(ascsim PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
set_target_properties(ascsim-cc PROPERTIES EXPORT_NAME cc)
install(TARGETS ascsim RUNTIME DESTINATION bin)
install(TARGETS ascsim-cc ascsim_runtime EXPORT ascsim RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(TARGETS ascsim_preload LIBRARY DESTINATION lib)
install(DIRECTORY isa/include/ DESTINATION include/ascsim/device)
install(DIRECTORY sim/include/ DESTINATION include/ascsim/host)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/ascsim/names DESTINATION include/ascsim)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/ascsim/toolkit DESTINATION lib/ascsim)
install(DIRECTORY kernels/conv2d kernels/fa kernels/matmul kernels/probes kernels/softmax kernels/topk
        DESTINATION share/ascsim/kernels)
install(DIRECTORY models/chips DESTINATION share/ascsim FILES_MATCHING PATTERN *.json PATTERN socs.json EXCLUDE)
install(FILES README.md README.zh-CN.md CHANGELOG.md CONTRIBUTING.md LICENSE DESTINATION share/doc/ascsim)
install(DIRECTORY docs DESTINATION share/doc/ascsim)

# Every release keeps what earlier ones offered.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(ascsim-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT ascsim NAMESPACE ascsim:: FILE ascsim-targets.cmake DESTINATION lib/cmake/ascsim)
install(FILES tools/package/ascsim-config.cmake tools/package/ascsim-kernels.cmake
              ${PROJECT_BINARY_DIR}/ascsim-config-version.cmake DESTINATION lib/cmake/ascsim)

set(CPACK_GENERATOR "TGZ;DEB")
set(CPACK_PACKAGE_CONTACT "The ascsim maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ (>= 4:12) | clang (>= 1:16), binutils")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang (>= 1:16) | clang-19 | clang-16")
include(CPack)
