# Save as .github/workflows/abi.yml. The steps follow the project's .abiparity.yaml, and take
# abiparity from a submodule.
name: ABI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  abiparity:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      # Without git, the checkout would have neither history nor submodules.
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          submodules: true
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: ./third_party/abiparity
        with:
          since: ${{ github.event_name == 'pull_request' && 'HEAD^1' || '' }}
      - uses: ./third_party/abiparity
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        with:
          command: drift
          # The checkout is the pull request merged into its target, which is the first parent.
          args: --git HEAD^1
