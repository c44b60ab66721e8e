# A user's project. It finds an installed ascsim, or takes it from the git repository that ASCSIM_GIT names.
cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

if(ASCSIM_GIT)
  include(FetchContent)
  FetchContent_Declare(ascsim GIT_REPOSITORY ${ASCSIM_GIT} GIT_TAG ${ASCSIM_GIT_TAG})
  FetchContent_MakeAvailable(ascsim)
else()
  find_package(ascsim REQUIRED)
endif()

ascsim_add_kernel(scale scale_kernel.cpp)

find_package(Catch2 REQUIRED)
add_executable(scale_check scale_check.cpp)
target_link_libraries(scale_check PRIVATE scale $<IF:$<VERSION_LESS:${Catch2_VERSION},3>,Catch2::Catch2,Catch2::Catch2WithMain>)
