- id: ripwire-action
  name: ripwire-action
  description: Fail if the branch, with what is staged, holds a gating finding.
  entry: ripwire-action check --staged
  language: python
  pass_filenames: false
  # A commit that only deletes files can leave dead code or break callers.
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
