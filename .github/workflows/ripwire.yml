name: ripwire
run-name: ripwire ${{ github.event.pull_request.number || github.event.issue.number }}
on: # zizmor: ignore[dangerous-triggers] nothing is checked out or run
  pull_request: {types: [opened, reopened, synchronize, edited, ready_for_review]}
  pull_request_review: {types: [submitted, dismissed]}
  pull_request_review_comment: {types: [created]}
  issue_comment: {types: [created]}
  merge_group:
permissions: {}
jobs:
  review:
    # A command, or an event that can change the verdict.
    if: >-
      contains(github.event.comment.body || github.event.review.body, '/ripwire')
      && (github.event.pull_request || github.event.issue.pull_request)
      || !github.event.comment && github.event.review.state != 'commented'
      && (github.event.action != 'edited' || github.event.changes.base)
    # One queue for each pull request. A comment that may be no command stays out, or it could displace a run.
    concurrency: >-
      ripwire ${{ github.event.comment && !startsWith(github.event.comment.body, '/ripwire ') && github.run_id
      || github.event.pull_request.number || github.event.issue.number || github.sha }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write # one-click acks and resolving threads; read is enough for the rest
      pull-requests: write # the review
      statuses: write # the verdict
    steps:
      - uses: ripwire-action/ripwire-action@main # zizmor: ignore[unpinned-uses]
        # For a fork or Dependabot, this run only wakes ripwire-forks.yml.
        if: >-
          !github.event.pull_request
          || github.event.pull_request.head.repo.full_name == github.repository && github.actor != 'dependabot[bot]'
