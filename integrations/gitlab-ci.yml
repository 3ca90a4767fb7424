# Paste into .gitlab-ci.yml. The jobs follow the project's .abiparity.yaml.
.abiparity:
  image: debian:12
  variables:
    # A submodule that holds abiparity, or `abiparity` in an image that has it installed.
    ABIPARITY: third_party/abiparity/scripts/run
    GIT_SUBMODULE_STRATEGY: normal
    GIT_DEPTH: "0"
  artifacts:
    when: always
    paths: [abiparity.html]
    reports:
      codequality: gl-code-quality-report.json

abiparity-check:
  extends: .abiparity
  script:
    - $ABIPARITY check -o abiparity.html || true
    - $ABIPARITY check -o gl-code-quality-report.json || true
    - $ABIPARITY check

abiparity-drift:
  extends: .abiparity
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - $ABIPARITY drift --git "$CI_MERGE_REQUEST_DIFF_BASE_SHA" -o abiparity.html || true
    - $ABIPARITY drift --git "$CI_MERGE_REQUEST_DIFF_BASE_SHA" -o gl-code-quality-report.json || true
    - $ABIPARITY drift --git "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
