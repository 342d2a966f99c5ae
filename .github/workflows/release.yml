# Publishes the image, and tags a commit whose action.yml names it by digest. That commit is on no
# branch, so every other ref still builds from the Dockerfile.
name: release
on: workflow_dispatch
permissions: {}
concurrency: release
jobs:
  release:
    if: github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write # the tag and the release
      packages: write # the image
    env:
      REGISTRY: ${{ vars.IMAGE_REGISTRY }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Name the release
        id: name
        run: |
          : "${REGISTRY:?Set the repository variable IMAGE_REGISTRY to the host of the container registry.}"
          tag=$(python3 scripts/release.py name)
          echo "tag=$tag" >> "$GITHUB_OUTPUT"
          echo "image=$REGISTRY/${GITHUB_REPOSITORY,,}" >> "$GITHUB_OUTPUT"
      - name: Test
        run: bash .ci/run && python3 scripts/image.py
      - uses: docker/setup-qemu-action@96fe6ef7f33517b61c61be40b68a1882f3264fb8 # v4.2.0
        with:
          cache-image: false
          platforms: arm64
      - name: Publish the image
        id: publish
        env:
          GH_TOKEN: ${{ github.token }}
          IMAGE: ${{ steps.name.outputs.image }}
          TAG: ${{ steps.name.outputs.tag }}
        run: |
          docker login "$REGISTRY" --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          docker buildx create --use
          docker buildx build --platform linux/amd64,linux/arm64 --push --tag "$IMAGE:$TAG" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            --metadata-file "$RUNNER_TEMP/image.json" .
          docker logout "$REGISTRY"
          echo "image=$IMAGE@$(jq -r '."containerimage.digest"' "$RUNNER_TEMP/image.json")" >> "$GITHUB_OUTPUT"
      - name: Pull it as a user would, with no login
        env:
          IMAGE: ${{ steps.publish.outputs.image }}
        run: docker run --rm "$IMAGE" --version
      - name: Tag the release
        env:
          GH_TOKEN: ${{ github.token }}
          IMAGE: ${{ steps.publish.outputs.image }}
          TAG: ${{ steps.name.outputs.tag }}
        run: |
          python3 scripts/release.py tag "$IMAGE"
          gh auth setup-git
          git push origin "refs/tags/$TAG"
          gh release create "$TAG" --verify-tag --generate-notes
