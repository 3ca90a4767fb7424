/* The part of call_tree.c that can be a shared library. */
unsigned in_library(unsigned (*callback)(unsigned), unsigned value) {
  return callback(value) ^ callback(value >> 3);
}
