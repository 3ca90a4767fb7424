set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

# Designated initializers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(ABIPARITY_WERROR)
  add_compile_options(-Werror)
  # With -O3, as in a plain Release build, GCC 12 gives these falsely inside std::vector and std::string.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    add_compile_options(-Wno-error=stringop-overflow -Wno-error=array-bounds -Wno-error=restrict)
  endif()
endif()

set(ABIPARITY_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")
if(ABIPARITY_SANITIZE)
  add_compile_options(-fsanitize=${ABIPARITY_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${ABIPARITY_SANITIZE})
endif()
