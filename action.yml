name: abiparity
description: Checks headers for 32/64-bit mismatches and ABI drift, and annotates the pull request.
inputs:
  command:
    description: check, drift or audit.
    default: check
  args:
    description: The command's arguments. Quotes group words; nothing is expanded.
    default: ""
  since:
    description: For check and audit, read only what a change since this git revision can reach.
    default: ""
  sarif:
    description: Also write SARIF to this file.
    default: ""
  html:
    description: Also write the HTML report to this file.
    default: ""
  program:
    description: An installed abiparity. With neither this nor archive, the action builds one and caches it.
    default: ""
  archive:
    description: The path of a release's abiparity-VERSION-MACHINE.tar.gz.
    default: ""
  checksum:
    description: The SHA-256 that the archive must have.
    default: ""
runs:
  using: composite
  steps:
    - id: choose
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github-program.sh" choose'
      env:
        INPUT_PROGRAM: ${{ inputs.program }}
        INPUT_ARCHIVE: ${{ inputs.archive }}
        INPUT_CHECKSUM: ${{ inputs.checksum }}
    - id: cache
      if: steps.choose.outputs.key != ''
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.choose.outputs.key }}
        path: ${{ steps.choose.outputs.program }}
    - id: build
      if: steps.choose.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github-program.sh" build'
    # Saved at once: actions/cache saves only after a job that passed, and a finding fails it.
    - if: steps.build.outcome == 'success'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.choose.outputs.key }}
        path: ${{ steps.choose.outputs.program }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github-action.sh"'
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_HTML: ${{ inputs.html }}
        INPUT_PROGRAM: ${{ steps.choose.outputs.program }}
