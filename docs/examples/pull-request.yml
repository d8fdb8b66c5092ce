# For a library's own repository: copy to .github/workflows/compat.yml and set the three values under `env`.
name: Compatibility

# A pull request can read the default branch's cache, but not that of another pull request.
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: compat-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  # For a private repository: git+https://x-access-token:TOKEN@github.com/..., from a secret.
  COMPATCTL_SOURCE: git+https://github.com/OWNER/compatctl@COMMIT
  SUBJECT: compat/subject.yaml
  PACKAGE: my-library
  COMPATCTL_BUILDER: local

jobs:
  compat:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: node
        uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - id: install
        name: Install compatctl and Chromium
        run: |
          echo "commit=${COMPATCTL_SOURCE##*@}" >> "$GITHUB_OUTPUT"
          python -m pip install "$COMPATCTL_SOURCE"
          python -m playwright install --with-deps --only-shell chromium
      # The controls, their builds and every app's dependencies are the same from one pull request to the next.
      - id: cache
        uses: actions/cache/restore@v5
        with:
          path: |
            ~/.cache/compatctl/entries
            ~/.cache/compatctl/controls
          key: compatctl-${{ runner.os }}-${{ steps.node.outputs.node-version }}-${{ steps.install.outputs.commit }}
      # Edit this step: with pnpm, Yarn or Bun, use its own install and pack.
      - name: Build and pack the library
        run: |
          npm ci
          npm run build --if-present
          mkdir "$RUNNER_TEMP/packed"
          npm pack --pack-destination "$RUNNER_TEMP/packed"
      - name: Test it
        run: |
          tarballs=("$RUNNER_TEMP"/packed/*.tgz)
          exec compatctl run --preset pr --fail-on api --subject "$SUBJECT" --package "$PACKAGE=${tarballs[0]}" \
            --out compat-report
      - if: ${{ !cancelled() && github.event_name == 'push' && steps.cache.outputs.cache-hit != 'true' }}
        uses: actions/cache/save@v5
        with:
          path: |
            ~/.cache/compatctl/entries
            ~/.cache/compatctl/controls
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - name: Summarise
        if: ${{ !cancelled() && hashFiles('compat-report/job-summary.md') != '' }}
        run: cat compat-report/job-summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: compat-report
          path: |
            compat-report
            !compat-report/**/secrets.json
          include-hidden-files: true
          overwrite: true
