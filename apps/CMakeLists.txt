add_subdirectory(life-classroom)
