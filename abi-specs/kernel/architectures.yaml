# The 64-bit kernels that can be audited. The first whose options are all set is the tree's.
#
# abi      its name in abis.yaml
# options  of the configuration, without CONFIG_
# runs     the 32-bit ABIs, each after an option that makes the kernel run it
# flags    what the architecture's makefile gives every file, as far as it bears on meaning. Make's
#          references are those of that makefile.

- abi: x86_64
  options: [X86_64]
  runs: [IA32_EMULATION i386, X86_X32_ABI x32, X86_X32 x32]
  flags: -DCC_USING_FENTRY

- abi: aarch64
  options: [ARM64]
  runs: [COMPAT arm]
  flags: >-
    -DCC_USING_PATCHABLE_FUNCTION_ENTRY -DKASAN_SHADOW_SCALE_SHIFT=$(if $(CONFIG_KASAN_GENERIC),3,4)

- abi: ppc64
  options: [PPC64, CPU_BIG_ENDIAN]
  runs: [COMPAT ppc]
  flags: >-
    -I$(srctree)/arch/powerpc -DHAVE_AS_ATHIGH=1 -U_CALL_ELF
    -D_CALL_ELF=$(if $(CONFIG_PPC64_ELF_ABI_V2),2,1)

- abi: mips64
  options: [MIPS, 64BIT, CPU_BIG_ENDIAN]
  runs: [MIPS32_O32 mips]
  flags: $(filter -I% -D%,$(cflags-y) $(KBUILD_CPPFLAGS))

- abi: mips64el
  options: [MIPS, 64BIT]
  runs: [MIPS32_O32 mipsel]
  flags: $(filter -I% -D%,$(cflags-y) $(KBUILD_CPPFLAGS))

- abi: s390x
  options: [S390]
  runs: [COMPAT s390]
  flags: -D__PACK_STACK -DCC_USING_FENTRY

- abi: sparc64
  options: [SPARC64]
  runs: [COMPAT sparc]

- abi: riscv64
  options: [RISCV, 64BIT]
  runs: [COMPAT riscv32]
  flags: -DCC_USING_PATCHABLE_FUNCTION_ENTRY
