# Save as .github/workflows/abi.yml. The steps follow the project's .abiparity.yaml, and take
# abiparity from a submodule.
name: ABI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  abiparity:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          submodules: true
      - uses: ./third_party/abiparity
        with:
          since: ${{ github.event_name == 'pull_request' && 'HEAD^1' || '' }}
      - uses: ./third_party/abiparity
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        with:
          command: drift
          # The checkout is the pull request merged into its target, which is the first parent.
          args: --git HEAD^1
