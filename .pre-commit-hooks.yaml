# The first run builds the checker in pre-commit's own copy of this repository.
- id: abiparity
  name: abiparity check
  description: Finds 32/64-bit mismatches in the headers that .abiparity.yaml or args name.
  entry: integrations/pre-commit-check.sh
  language: script
  pass_filenames: false
  # Flags, and included files of any name, change layouts too. The hook skips what they do not reach.
  always_run: true
- id: abiparity-drift
  name: abiparity drift
  description: Refuses a commit that breaks the ABI of HEAD.
  entry: scripts/run drift --git
  language: script
  pass_filenames: false
  # pre-commit lists no deleted file, and deleting a header is a change too.
  always_run: true
