execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# The build's own copy of the package, for the tests: links to the sources, beside the module and its stub.
set(package ${CMAKE_CURRENT_BINARY_DIR}/life_hpc)
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/life_hpc life_hpc/*.py life_hpc/py.typed)
file(GLOB old_links ${package}/*.py)
file(REMOVE ${old_links} ${package}/py.typed)  # some may have lost their file
foreach(source ${sources})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/life_hpc/${source} ${package}/${source} SYMBOLIC)
endforeach()

nanobind_add_module(_engine NB_SUPPRESS_WARNINGS binding/ensembles.cpp binding/module.cpp binding/objects.cpp binding/simulation.cpp)
target_compile_options(nanobind-static PRIVATE -w)
set_target_properties(_engine PROPERTIES UNITY_BUILD ON LIBRARY_OUTPUT_DIRECTORY ${package})
target_compile_definitions(_engine PRIVATE LIFE_HPC_VERSION="${PROJECT_VERSION}")
target_link_libraries(_engine PRIVATE life_hpc fmt::fmt)
target_link_options(_engine PRIVATE LINKER:--exclude-libs,ALL)
nanobind_add_stub(engine_stub MODULE _engine OUTPUT ${package}/_engine.pyi PYTHON_PATH ${package} DEPENDS _engine)

if(SKBUILD)
    # So that libraries outside the system's folders, such as conda's, are found again.
    set_target_properties(_engine life-hpc PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS _engine DESTINATION life_hpc COMPONENT python)
    install(FILES ${package}/_engine.pyi DESTINATION life_hpc COMPONENT python)
    install(TARGETS life-hpc DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
