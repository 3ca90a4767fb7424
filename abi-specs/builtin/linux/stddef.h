#pragma once

#define __struct_group(tag, name, attributes, ...) \
  union {                                          \
    struct {                                       \
      __VA_ARGS__                                  \
    } attributes;                                  \
    struct tag {                                   \
      __VA_ARGS__                                  \
    } attributes name;                             \
  }

#define __DECLARE_FLEX_ARRAY(type, name) type name[0]
