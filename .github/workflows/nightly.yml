# Repository variables choose what is tested: COMPAT_SUBJECT, and COMPAT_PACKAGE with COMPAT_VERSION.
name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read
  actions: read

concurrency: nightly

defaults:
  run:
    shell: bash

jobs:
  all-tests:
    runs-on: ubuntu-latest
    timeout-minutes: 240
    # The tests install Debian's browsers, and those of containers start an engine of their own.
    container:
      image: python:3.11-bookworm
      options: --init --privileged --shm-size 2g
    env:
      HOME: /root
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: exec make test-all

  fixed-seeds:
    uses: ./.github/workflows/sharded-run.yml
    with:
      name: fixed-seeds
      subject: ${{ vars.COMPAT_SUBJECT || 'standin' }}
      package: ${{ vars.COMPAT_PACKAGE }}
      version: ${{ vars.COMPAT_VERSION }}
      preset: full
      measurements: cost,visual,flows

  real-apps:
    uses: ./.github/workflows/sharded-run.yml
    with:
      name: real-apps
      subject: ${{ vars.COMPAT_SUBJECT || 'standin' }}
      package: ${{ vars.COMPAT_PACKAGE }}
      version: ${{ vars.COMPAT_VERSION }}
      preset: real-apps

  tonight:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      seed: ${{ steps.seed.outputs.seed }}
    steps:
      - id: seed
        name: Choose seeds that no other night has
        run: echo "seed=$(date -u +%Y%m%d)00" >> "$GITHUB_OUTPUT"

  new-seeds:
    needs: tonight
    uses: ./.github/workflows/sharded-run.yml
    with:
      name: new-seeds
      subject: ${{ vars.COMPAT_SUBJECT || 'standin' }}
      package: ${{ vars.COMPAT_PACKAGE }}
      version: ${{ vars.COMPAT_VERSION }}
      preset: full
      seeds: "5"
      seed-start: ${{ needs.tonight.outputs.seed }}
      shards: "2"
      fresh-controls: true # no other night can use them

  compare:
    needs: [fixed-seeds, real-apps]
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        name: [fixed-seeds, real-apps]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - uses: actions/download-artifact@v7
        with:
          name: ${{ matrix.name }}-report
          path: report
      - name: Fetch the last night that has a report
        env:
          GH_TOKEN: ${{ github.token }}
          NAME: ${{ matrix.name }}
        run: |
          runs=$(gh run list --workflow nightly.yml --branch "$GITHUB_REF_NAME" --status completed --limit 14 \
            --json databaseId --jq '.[].databaseId')
          for run in $runs; do
            if gh run download "$run" --name "$NAME-report" --dir last-night; then break; fi
          done
      - name: Compare
        run: |
          if [[ ! -f last-night/summary.json ]]; then
            echo "No earlier night has a report, so nothing was compared." | tee -a "$GITHUB_STEP_SUMMARY"
            exit 0
          fi
          exec compatctl diff last-night/summary.json report/summary.json --markdown > changes.md
      - name: Summarise
        if: ${{ !cancelled() && hashFiles('changes.md') != '' }}
        run: head -c 500000 changes.md | tee -a "$GITHUB_STEP_SUMMARY"
