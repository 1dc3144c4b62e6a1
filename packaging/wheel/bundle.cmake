# For a wheel that needs nothing from the system: takes HDF5 from Debian's static libraries. The
# shared one would bring curl, OpenSSL and some thirty more, for a driver that Skerry never uses.
list(FILTER HDF5_LIBRARIES INCLUDE REGEX "hdf5")
list(FILTER HDF5_HL_LIBRARIES INCLUDE REGEX "hdf5")
list(TRANSFORM HDF5_LIBRARIES REPLACE "[.]so$" ".a")
list(TRANSFORM HDF5_HL_LIBRARIES REPLACE "[.]so$" ".a")
list(APPEND HDF5_LIBRARIES -l:libsz.a -l:libaec.a -l:libz.a ${CMAKE_DL_LIBS})

# All whose code ends up in the wheel, which carries their licences. auditwheel copies in cJSON
# and OpenMP's library.
set(bundled_packages libhdf5-dev libaec-dev zlib1g-dev libcjson-dev libxxhash-dev)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  list(APPEND bundled_packages libgomp1)
else()
  list(APPEND bundled_packages libomp-dev)
endif()
