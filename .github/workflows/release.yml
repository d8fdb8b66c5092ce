# Tests a published version or an unpublished tarball, and fails unless the run is fit to ship.
# A repository that may not call it here can copy it, with sharded-run.yml, and call the copy with the same inputs.
name: Release report

on:
  workflow_call:
    inputs:
      compatctl-repository: {type: string, required: true, description: "Where compatctl is, as OWNER/NAME."}
      compatctl-ref: {type: string, required: true, description: Its tag or commit.}
      subject: {type: string, default: genclass}
      package: {type: string, default: "@genclass/runtime"}
      version: {type: string, default: "", description: A published version or tag.}
      tarball-artifact: {type: string, default: "", description: Or an artifact that holds one .tgz file.}
      tarball-run-id: {type: string, default: "", description: "The run that uploaded it, if not this one."}
      baseline-artifact: {type: string, default: "", description: "The last release's report, or its summary.json."}
      baseline-run-id: {type: string, default: "", description: "The run that uploaded it, if not this one."}
      preset: {type: string, default: full}
      shards: {type: string, default: "4"}
      measurements: {type: string, default: "cost,visual,flows", description: "Any of these, or none."}
      real-apps: {type: boolean, default: true, description: Whether to run the real apps too.}
      image: {type: string, default: "", description: "The image that apps are built in, if not Node's official one."}
      name: {type: string, default: release, description: The report is the artifact NAME-report.}
    secrets:
      compatctl-token: {required: false, description: "Reads compatctl's repository, if that is private."}
  workflow_dispatch:
    inputs:
      subject: {type: string, default: genclass, description: The subject}
      package: {type: string, default: "@genclass/runtime", description: Its package}
      version: {type: string, description: A published version or tag}
      tarball-artifact: {type: string, description: Or an artifact that holds one .tgz file}
      tarball-run-id: {type: string, description: The run that uploaded that artifact}
      preset: {type: string, default: full, description: The preset}
      shards: {type: string, default: "4", description: How many shards}
      measurements: {type: string, default: "cost,visual,flows", description: "Any of these, or none"}
      real-apps: {type: boolean, default: true, description: Run the real apps too}
      baseline-run-id: {type: string, description: The run that made the last release's report}

permissions:
  contents: read
  actions: read

defaults:
  run:
    shell: bash

env:
  NAME: ${{ inputs.name || 'release' }}
  # Where only a run is named, the baseline is the report that this workflow made there.
  BASELINE: ${{ inputs.baseline-artifact || inputs.baseline-run-id && format('{0}-report', inputs.name || 'release') || '' }}

jobs:
  inputs:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - if: inputs.version == '' && inputs.tarball-artifact == ''
        run: |
          echo "::error::Give the version or the tarball that is to be released."
          exit 2
      # Fetched first, so that a wrong name does not cost a whole run.
      - if: env.BASELINE != ''
        uses: actions/download-artifact@v7
        with:
          name: ${{ env.BASELINE }}
          path: baseline
          run-id: ${{ inputs.baseline-run-id || github.run_id }}
          github-token: ${{ inputs.baseline-run-id && github.token || '' }}
      - if: env.BASELINE != ''
        name: Require the baseline's summary
        run: |
          [[ -f baseline/summary.json ]] || { echo "::error::The baseline's artifact has no summary.json."; exit 2; }
      - if: env.BASELINE != ''
        uses: actions/upload-artifact@v7
        with:
          name: ${{ env.NAME }}-earlier-summary
          path: |
            baseline/summary.json
            baseline/sections
            baseline/included
          overwrite: true

  run:
    needs: inputs
    uses: ./.github/workflows/sharded-run.yml
    with:
      name: ${{ inputs.name || 'release' }}
      subject: ${{ inputs.subject }}
      package: ${{ inputs.package }}
      version: ${{ inputs.version }}
      tarball-artifact: ${{ inputs.tarball-artifact }}
      tarball-run-id: ${{ inputs.tarball-run-id }}
      preset: ${{ inputs.preset }}
      shards: ${{ inputs.shards }}
      measurements: ${{ inputs.measurements }}
      image: ${{ inputs.image }}
      compatctl-repository: ${{ inputs.compatctl-repository }}
      compatctl-ref: ${{ inputs.compatctl-ref }}
      fresh-controls: true
    secrets:
      compatctl-token: ${{ secrets.compatctl-token }}

  real-apps:
    needs: inputs
    if: inputs.real-apps
    uses: ./.github/workflows/sharded-run.yml
    with:
      name: ${{ inputs.name || 'release' }}-real-apps
      subject: ${{ inputs.subject }}
      package: ${{ inputs.package }}
      version: ${{ inputs.version }}
      tarball-artifact: ${{ inputs.tarball-artifact }}
      tarball-run-id: ${{ inputs.tarball-run-id }}
      preset: real-apps
      shards: ${{ inputs.shards }}
      image: ${{ inputs.image }}
      compatctl-repository: ${{ inputs.compatctl-repository }}
      compatctl-ref: ${{ inputs.compatctl-ref }}
      fresh-controls: true
    secrets:
      compatctl-token: ${{ secrets.compatctl-token }}

  check:
    needs: [inputs, run, real-apps]
    if: ${{ !cancelled() && needs.inputs.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          repository: ${{ inputs.compatctl-repository || github.repository }}
          ref: ${{ inputs.compatctl-ref }}
          token: ${{ secrets.compatctl-token || github.token }}
          persist-credentials: false
      - uses: ./.github/actions/setup
      - uses: actions/download-artifact@v7
        with:
          name: ${{ env.NAME }}-report
          path: report
      - if: env.BASELINE != ''
        uses: actions/download-artifact@v7
        with:
          name: ${{ env.NAME }}-earlier-summary
          path: baseline
      # `report` exits with the run's verdict, 1 or 3, which is for the last step to judge.
      - name: Add what changed since the last release
        if: env.BASELINE != ''
        run: compatctl report report --baseline baseline/summary.json || [[ $? = [13] ]]
      - if: inputs.real-apps
        uses: actions/download-artifact@v7
        with:
          name: ${{ env.NAME }}-real-apps-report
          path: real-apps
      - name: Add the real apps
        if: inputs.real-apps
        run: compatctl report report --include real-apps/summary.json || [[ $? = [13] ]]
      - name: Summarise
        if: ${{ !cancelled() && hashFiles('report/job-summary.md') != '' }}
        run: cat report/job-summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() && hashFiles('report/summary.json') != '' }}
        uses: actions/upload-artifact@v7
        with:
          name: ${{ env.NAME }}-report
          path: |
            report
            !report/**/secrets.json
          include-hidden-files: true
          overwrite: true
      - name: Check that it is fit to ship
        env:
          SHA256: ${{ needs.run.outputs.tarball-sha256 }}
          # A measurement that broke has left nothing in the report by which to tell.
          HAS_FAILED_JOB: ${{ needs.run.result != 'success' || '' }}
        run: |
          told=$(compatctl report report --check ${SHA256:+--subject-hash "$SHA256"}) || { echo "$told"; exit 1; }
          [[ -z $HAS_FAILED_JOB ]] || { echo "Not fit to ship: a job of the run failed. Its log says why."; exit 1; }
          echo "$told"
