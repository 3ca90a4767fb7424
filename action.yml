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
    description: An installed abiparity. Without it, the action builds one, which needs Debian 12.
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github-action.sh"'
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_HTML: ${{ inputs.html }}
        INPUT_PROGRAM: ${{ inputs.program }}
