"""Every GraphQL document that we send."""

_WRITTEN = """
fragment written on Comment {
  author { __typename login }
  editor { __typename login }
  viewerDidAuthor body createdAt lastEditedAt
}
"""

_REPLIES = """
fragment replies on PullRequestReviewCommentConnection {
  pageInfo { hasNextPage endCursor }
  nodes { ...written fullDatabaseId url state originalCommit { oid } }
}
"""

PULL = (
    """
query Pull(
  $owner: String!, $name: String!, $number: Int!, $reviews: String, $comments: String, $reviewThreads: String
) {
  viewer { login }
  repository(owner: $owner, name: $name) {
    url
    defaultBranchRef { name }
    pullRequest(number: $number) {
      state isDraft baseRefName headRefName headRefOid
      author { __typename login }
      baseRef { target { oid } }
      headRepository { url }
      reviews(first: 100, after: $reviews) {
        pageInfo { hasNextPage endCursor }
        nodes { ...written fullDatabaseId url state commit { oid } }
      }
      comments(first: 100, after: $comments) {
        pageInfo { hasNextPage endCursor }
        nodes { ...written fullDatabaseId url }
      }
      reviewThreads(first: 100, after: $reviewThreads) {
        pageInfo { hasNextPage endCursor }
        nodes {
          id path subjectType line startLine originalLine diffSide isOutdated isResolved
          resolvedBy { login }
          comments(first: 100) { ...replies }
        }
      }
    }
  }
}
"""
    + _WRITTEN
    + _REPLIES
)

REPLIES = (
    """
query Replies($thread: ID!, $after: String) {
  node(id: $thread) {
    ... on PullRequestReviewThread { comments(first: 100, after: $after) { ...replies } }
  }
}
"""
    + _WRITTEN
    + _REPLIES
)

HEAD = """
query Head($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { state headRefOid } }
}
"""

DEFAULT_BRANCH = """
query DefaultBranch($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) { defaultBranchRef { name } }
}
"""

STATUS = """
query Status($owner: String!, $name: String!, $sha: GitObjectID!, $context: String!, $after: String) {
  repository(owner: $owner, name: $name) {
    object(oid: $sha) {
      ... on Commit { status { context(name: $context) { state description targetUrl } } }
    }
    pullRequests(states: [OPEN], first: 100, after: $after, orderBy: {field: UPDATED_AT, direction: DESC}) {
      pageInfo { hasNextPage endCursor }
      nodes { number headRefOid }
    }
  }
}
"""

COMMIT = """
mutation Commit($input: CreateCommitOnBranchInput!) {
  createCommitOnBranch(input: $input) { commit { oid } }
}
"""

RESOLVE = """
mutation Resolve($input: ResolveReviewThreadInput!) {
  resolveReviewThread(input: $input) { thread { id } }
}
"""

UNRESOLVE = """
mutation Unresolve($input: UnresolveReviewThreadInput!) {
  unresolveReviewThread(input: $input) { thread { id } }
}
"""
