# find_package(skerry) in a wheel gives skerry_add_plugin. The libraries for C programs are not here.
get_filename_component(skerry_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(skerry_engine "${skerry_root}/libskerry_engine.so")
set(skerry_include_dirs "${skerry_root}/include")
include("${CMAKE_CURRENT_LIST_DIR}/skerry-plugin.cmake")
