# What pip's build adds to the Python package. skerry/_engine is laid out as an install is, so the
# program and the job scripts find each other in the same way.
set(engine skerry/_engine)
set(data ${engine}/share/skerry)

set_target_properties(skerry skerry_engine PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS skerry DESTINATION ${engine}/bin)
install(TARGETS skerry_engine DESTINATION ${engine})
install(FILES packaging/wheel/_skerry_launcher.py DESTINATION .)
include(packaging/data.cmake)

if(SKERRY_BUNDLE)
  target_sources(skerry_engine PRIVATE packaging/wheel/streams.c)
  target_link_options(skerry_engine PRIVATE LINKER:--wrap=stdin,--wrap=stdout,--wrap=stderr)
  foreach(package IN LISTS bundled_packages)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION "${SKBUILD_METADATA_DIR}/licenses"
            RENAME ${package}.txt)
  endforeach()
endif()
