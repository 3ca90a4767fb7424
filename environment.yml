# What scripts/run needs on a Linux without Debian's packages. See docs/install.md.
name: abiparity
channels: [conda-forge, nodefaults]
dependencies:
  - clangdev=19
  - clangxx=19
  - llvmdev=19
  - lld=19
  - cmake>=3.25
  - ninja
  - git
  - pkg-config
  - cadical
  - cli11
  - libboost-headers>=1.81
  - zlib
  - zstd
