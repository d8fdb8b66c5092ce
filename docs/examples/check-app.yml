# For an app's own repository: copy to .github/workflows/compat.yml, and edit `env` and the step that builds.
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
  TARGET: http://localhost:3000
  START: npm start
  # A built-in name such as sentry, a subject's file, or a script that starts the library from your node_modules.
  SUBJECT: ./compat/start-library.js
  COMPATCTL_BUILDER: local

jobs:
  compat:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install compatctl and Chromium
        run: |
          python -m pip install "$COMPATCTL_SOURCE"
          python -m playwright install --with-deps --only-shell chromium
      # Build it without the library. compatctl adds that to each page.
      - name: Build the app
        run: |
          npm ci
          npm run build --if-present
      # The folder holds the backend's answers and its cookies, and any pull request can read a cache. Use test data.
      - id: kept
        uses: actions/cache/restore@v5
        with:
          path: compat-kept
          key: compat-kept-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: compat-kept-
      # Add --login, --flow or --playwright here, if the app needs them.
      - name: Check the app
        run: |
          exec compatctl check "$TARGET" --start "$START" --subject "$SUBJECT" --keep compat-kept --time-limit 1200 \
            --out compat-report
      - if: ${{ !cancelled() && github.event_name == 'push' && hashFiles('compat-kept/kept.json') != '' }}
        uses: actions/cache/save@v5
        with:
          path: compat-kept
          key: ${{ steps.kept.outputs.cache-primary-key }}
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
