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
      baseline-artifact: {type: string, default: "", description: An artifact with the last release's summary.json.}
      baseline-run-id: {type: string, default: "", description: "The run that uploaded it, if not this one."}
      preset: {type: string, default: full}
      shards: {type: string, default: "4"}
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

permissions:
  contents: read
  actions: read

defaults:
  run:
    shell: bash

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
      - if: inputs.baseline-artifact != ''
        uses: actions/download-artifact@v7
        with:
          name: ${{ inputs.baseline-artifact }}
          path: baseline
          run-id: ${{ inputs.baseline-run-id || github.run_id }}
          github-token: ${{ inputs.baseline-run-id && github.token || '' }}
      - if: inputs.baseline-artifact != ''
        uses: actions/upload-artifact@v7
        with:
          name: ${{ inputs.name || 'release' }}-earlier-summary
          path: baseline/summary.json
          if-no-files-found: error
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
      compatctl-repository: ${{ inputs.compatctl-repository }}
      compatctl-ref: ${{ inputs.compatctl-ref }}
      fresh-controls: true
    secrets:
      compatctl-token: ${{ secrets.compatctl-token }}

  check:
    needs: [inputs, run]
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
          name: ${{ inputs.name || 'release' }}-report
          path: report
      - if: inputs.baseline-artifact != ''
        uses: actions/download-artifact@v7
        with:
          name: ${{ inputs.name || 'release' }}-earlier-summary
          path: baseline
      - name: Add what changed since the last release
        if: inputs.baseline-artifact != ''
        run: |
          # `report` exits with the run's verdict, which is for the next step to judge.
          compatctl report report --baseline baseline/summary.json || [[ $? = [13] ]]
      - if: inputs.baseline-artifact != ''
        uses: actions/upload-artifact@v7
        with:
          name: ${{ inputs.name || 'release' }}-report
          path: |
            report
            !report/secrets.json
          include-hidden-files: true
          overwrite: true
      - name: Check that it is fit to ship
        env:
          SHA256: ${{ needs.run.outputs.tarball-sha256 }}
        run: exec compatctl report report --check ${SHA256:+--subject-hash "$SHA256"}
