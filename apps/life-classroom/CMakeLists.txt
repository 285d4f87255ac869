# The biospheres are compiled in, so that the program needs no files once installed.
set(BIOSPHERE_DRAWINGS "")
foreach(number RANGE 1 6)
    set(path ${PROJECT_SOURCE_DIR}/data/classroom/biosphere${number}.txt)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} drawing)
    string(APPEND BIOSPHERE_DRAWINGS "R\"drawing(${drawing})drawing\",\n")
endforeach()
configure_file(biosphere_drawings.hpp.in biosphere_drawings.hpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(life-classroom ${sources})
set_target_properties(life-classroom PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Parsing options is not hot, and optimising CLI11 takes as long as all the rest.
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O1)
target_include_directories(life-classroom PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(life-classroom PRIVATE LIFE_CLASSROOM_VERSION="${PROJECT_VERSION}")
target_link_libraries(life-classroom PRIVATE life_hpc CLI11::CLI11 fmt::fmt)
install(TARGETS life-classroom)
