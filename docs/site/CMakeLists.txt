# The target `docs`, which builds the site with the tools that `./warpschool docs` has installed.

add_custom_target(docs COMMAND warpschool_cli docs USES_TERMINAL)
add_dependencies(docs course)

add_subdirectory(tests)
