name: ripwire-action
description: Gate a pull request on what it makes worse, and accept debt only through review.
branding:
  icon: shield
  color: red

inputs:
  github-token:
    description: The token that reads the pull request, and writes the review and the status.
    default: ${{ github.token }}

outputs:
  verdict:
    description: "`fail`, `pending` or `pass`: the worst that applies."
  gating:
    description: How many findings gate the merge.
  accepted:
    description: How many findings the ledger covers.
  report:
    description: The path of the JSON report, for later steps.

runs:
  using: docker
  image: Dockerfile
