# What pip's build adds to the Python package. skerry/_engine is laid out as an install is, so the
# program and the job scripts find each other in the same way.
set(engine skerry/_engine)
set(data ${engine}/share/skerry)

install(TARGETS skerry DESTINATION ${engine}/bin)
install(TARGETS skerry_engine DESTINATION ${engine})
install(TARGETS skerry_program DESTINATION ${engine}/lib/skerry)
install(FILES packaging/wheel/_skerry_launcher.py DESTINATION .)
install(DIRECTORY "${SKERRY_HEADERS}/skerry" DESTINATION ${engine}/include)
install(FILES packaging/wheel/skerry-config.cmake packaging/skerry-plugin.cmake
        DESTINATION ${engine}/lib/cmake/skerry)
include(packaging/data.cmake)

if(SKERRY_BUNDLE)
  foreach(library skerry_engine skerry_program)
    target_sources(${library} PRIVATE packaging/wheel/streams.c)
    target_link_options(${library} PRIVATE LINKER:--wrap=stdin,--wrap=stdout,--wrap=stderr)
  endforeach()
  foreach(package IN LISTS bundled_packages)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION "${SKBUILD_METADATA_DIR}/licenses"
            RENAME ${package}.txt)
  endforeach()
endif()
