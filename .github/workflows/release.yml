name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-24.04
    # The oldest system that builds it, so that the files ask for the oldest C library.
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: scripts/release
      - name: Check that the tag is the files' version
        run: test -f "build/dist/abiparity-${GITHUB_REF_NAME#v}-x86_64.tar.gz"
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: build/dist
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - run: sha256sum --check SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
