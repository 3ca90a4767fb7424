#[[
abiparity_add_check(<name> [ALL] [STRICT] [SPEC <file>] [BASELINE <file>] [TARGET <target>]
                    [HEADERS <path>...] [PAIRS <user:kernel>...]
                    [OPTIONS <option>...] [FLAGS <compiler flag>...])

Adds a target and a test, both called <name>, that run `abiparity check` in the current source
folder. ALL makes the target part of the default build. TARGET adds the include folders and
definitions that a library gives its users, or that a program is compiled with.
]]
function(abiparity_add_check name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALL;STRICT" "SPEC;BASELINE;TARGET"
                        "HEADERS;PAIRS;OPTIONS;FLAGS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "abiparity_add_check: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  # An empty variable after one of these would silently check something else.
  foreach(keyword SPEC BASELINE TARGET HEADERS PAIRS)
    if(keyword IN_LIST arg_KEYWORDS_MISSING_VALUES)
      message(FATAL_ERROR "abiparity_add_check: ${keyword} needs a value")
    endif()
  endforeach()

  if(TARGET abiparity::abiparity)
    set(command $<TARGET_FILE:abiparity::abiparity> check)
  else()
    find_program(ABIPARITY_EXECUTABLE abiparity REQUIRED)
    set(command ${ABIPARITY_EXECUTABLE} check)
  endif()
  if(DEFINED arg_SPEC)
    list(APPEND command --spec ${arg_SPEC})
  endif()
  if(DEFINED arg_BASELINE)
    list(APPEND command --baseline ${arg_BASELINE})
  endif()
  if(arg_STRICT)
    list(APPEND command --strict)
  endif()
  list(TRANSFORM arg_PAIRS PREPEND --pair=)
  list(APPEND command ${arg_PAIRS} ${arg_OPTIONS} ${arg_HEADERS} --)

  if(DEFINED arg_TARGET)
    get_target_property(type ${arg_TARGET} TYPE)
    set(scope INTERFACE_)
    if(type MATCHES "EXECUTABLE|MODULE_LIBRARY")
      set(scope "")
    endif()
    set(folders "$<TARGET_PROPERTY:${arg_TARGET},${scope}INCLUDE_DIRECTORIES>")
    set(macros "$<TARGET_PROPERTY:${arg_TARGET},${scope}COMPILE_DEFINITIONS>")
    list(APPEND command "$<$<BOOL:${folders}>:-I$<JOIN:${folders},$<SEMICOLON>-I>>"
                        "$<$<BOOL:${macros}>:-D$<JOIN:${macros},$<SEMICOLON>-D>>")
  endif()
  list(APPEND command ${arg_FLAGS})

  set(all "")
  if(arg_ALL)
    set(all ALL)
  endif()
  # No stamp file: a header that an included header includes would leave it wrongly fresh.
  add_custom_target(${name} ${all} COMMAND ${command}
                    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM COMMAND_EXPAND_LISTS)
  add_test(NAME ${name} COMMAND ${command}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} COMMAND_EXPAND_LISTS)
endfunction()
