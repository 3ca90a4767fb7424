/* Debian has no riscv32 packages. The riscv64 ones serve both, but for this list of stubs. */
