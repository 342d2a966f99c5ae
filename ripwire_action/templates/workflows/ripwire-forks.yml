# Reviews pull requests from forks and Dependabot, whose own runs start with a read-only token.
# It runs from the default branch, checks nothing out and reads no artifact. Add no step that does.
name: ripwire-forks
on: # zizmor: ignore[dangerous-triggers]
  workflow_run: {workflows: [ripwire], types: [completed]}
permissions: {}
jobs:
  review:
    # GitHub lists a run's pull request only if it is a branch of this repository.
    if: >-
      startsWith(github.event.workflow_run.event, 'pull_request')
      && github.event.workflow_run.conclusion != 'skipped'
      && (github.event.workflow_run.head_repository.full_name != github.repository
      || github.event.workflow_run.pull_requests[0].base.repo.id != github.event.repository.id
      || github.event.workflow_run.actor.login == 'dependabot[bot]')
    # The title is ripwire.yml's run-name, so both workflows share one queue for each pull request.
    concurrency: ${{ github.event.workflow_run.display_title }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write # resolving threads; read is enough for the rest
      pull-requests: write # the review
      statuses: write # the verdict
    steps:
      - uses: ripwire-action/ripwire-action@main # zizmor: ignore[unpinned-uses]
