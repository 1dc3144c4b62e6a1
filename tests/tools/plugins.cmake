# The tests build these outside the tree. Compiling them here too gives them our warnings and linter.
file(GLOB plugin_sources CONFIGURE_DEPENDS plugins/*.c ../examples/*/*.c)
add_library(plugin_sources OBJECT ${plugin_sources})
target_link_libraries(plugin_sources PRIVATE skerry_model)
