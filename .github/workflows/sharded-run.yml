# Plans once, runs the shards and the measurements side by side, and joins them in the artifact NAME-report.
name: Sharded run

on:
  workflow_call:
    inputs:
      name: {type: string, required: true, description: Starts each artifact's name. Unique in the workflow run.}
      subject: {type: string, required: true}
      package: {type: string, default: "", description: The subject's package to replace.}
      version: {type: string, default: "", description: Its version or tag.}
      tarball-artifact: {type: string, default: "", description: Or an artifact that holds its one .tgz file.}
      tarball-run-id: {type: string, default: "", description: "The run that uploaded it, if not this one."}
      preset: {type: string, required: true}
      seeds: {type: string, default: ""}
      seed-start: {type: string, default: ""}
      shards: {type: string, default: "4"}
      measurements: {type: string, default: none, description: "Any of cost,visual,flows, or none."}
      image: {type: string, default: "", description: "The image that apps are built in, if not Node's official one."}
      compatctl-repository: {type: string, default: ""}
      compatctl-ref: {type: string, default: ""}
      fresh-controls: {type: boolean, default: false}
    secrets:
      compatctl-token: {required: false, description: "Reads compatctl's repository, if that is private."}
    outputs:
      tarball-sha256:
        value: ${{ jobs.plan.outputs.tarball-sha256 }}

defaults:
  run:
    shell: bash

env:
  COMPATCTL_BUILDER: container # `auto` would build on the runner itself if the image could not be pulled
  COMPATCTL_IMAGE: ${{ inputs.image }}

jobs:
  plan:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    outputs:
      shards: ${{ steps.plan.outputs.shards }}
      tarball-sha256: ${{ steps.plan.outputs.tarball-sha256 }}
      measurements: ${{ steps.measurements.outputs.names }}
      commit: ${{ steps.checkout.outputs.commit }}
    steps:
      - id: checkout
        uses: actions/checkout@v5
        with:
          repository: ${{ inputs.compatctl-repository || github.repository }}
          ref: ${{ inputs.compatctl-ref }}
          token: ${{ secrets.compatctl-token || github.token }}
          persist-credentials: false
      - uses: ./.github/actions/setup
      - if: inputs.tarball-artifact != ''
        uses: actions/download-artifact@v7
        with:
          name: ${{ inputs.tarball-artifact }}
          path: tarball
          run-id: ${{ inputs.tarball-run-id || github.run_id }}
          github-token: ${{ inputs.tarball-run-id && github.token || '' }}
      - id: plan
        name: Plan
        env:
          SUBJECT: ${{ inputs.subject }}
          PACKAGE: ${{ inputs.package }}
          SPEC: ${{ inputs.version }}
          TARBALL_ARTIFACT: ${{ inputs.tarball-artifact }}
          PRESET: ${{ inputs.preset }}
          SEEDS: ${{ inputs.seeds }}
          SEED_START: ${{ inputs.seed-start }}
          SHARDS: ${{ inputs.shards }}
        run: |
          refuse() { echo "::error::$1"; exit 2; }
          [[ $SHARDS =~ ^[1-9][0-9]{0,2}$ && $SHARDS -le 256 ]] || refuse "shards must be from 1 to 256."
          echo "shards=[$(seq -s , "$SHARDS")]" >> "$GITHUB_OUTPUT"
          if [[ $TARBALL_ARTIFACT ]]; then
            [[ -z $SPEC ]] || refuse "Give a version or a tarball, not both."
            tarballs=(./tarball/*.tgz)
            [[ ${#tarballs[@]} = 1 && -f ${tarballs[0]} ]] || refuse "The artifact must hold exactly one .tgz file."
            SPEC=${tarballs[0]}
            echo "tarball-sha256=$(sha256sum < "$SPEC" | cut -d ' ' -f 1)" >> "$GITHUB_OUTPUT"
          fi
          exec compatctl plan --out plan --subject "$SUBJECT" --preset "$PRESET" \
            ${SPEC:+--package "$PACKAGE=$SPEC"} ${SEEDS:+--seeds "$SEEDS"} ${SEED_START:+--seed-start "$SEED_START"}
      - id: measurements
        name: Choose the measurements
        env:
          NAMES: ${{ inputs.measurements }}
        shell: python
        run: |
          import json, os, sys

          names = {name.strip() for name in os.environ["NAMES"].split(",")} - {"", "none"}
          if not names <= {"cost", "visual", "flows"}:
              print("::error::measurements must be some of cost,visual,flows, or none.")
              sys.exit(2)
          with open("plan/plan.json") as plan:
              if "flows" not in json.load(plan)["subject"].get("measures", {}):
                  names -= {"flows"}  # It counts reports that this subject does not make.
          with open(os.environ["GITHUB_OUTPUT"], "a") as outputs:
              print(f"names={json.dumps(sorted(names))}", file=outputs)
      # An artifact would lose the subject's file modes.
      - name: Pack the plan
        run: tar --exclude plan/secrets.json -cf plan.tar plan
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ inputs.name }}-plan
          path: plan.tar
          overwrite: true

  shard:
    needs: plan
    runs-on: ubuntu-latest
    timeout-minutes: 350
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.plan.outputs.shards) }}
    steps:
      - uses: actions/checkout@v5
        with:
          repository: ${{ inputs.compatctl-repository || github.repository }}
          ref: ${{ needs.plan.outputs.commit }}
          token: ${{ secrets.compatctl-token || github.token }}
          persist-credentials: false
      - uses: ./.github/actions/setup
        with:
          browser: "true"
      - uses: actions/download-artifact@v7
        with:
          name: ${{ inputs.name }}-plan
      # A cache never changes, so each run saves a new one and starts from the last.
      - id: controls
        if: ${{ !inputs.fresh-controls }}
        uses: actions/cache/restore@v5
        with:
          path: |
            ~/.cache/compatctl/controls
            ~/.cache/compatctl/history
          key: controls-${{ inputs.name }}-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: controls-${{ inputs.name }}-${{ matrix.shard }}-
      - name: Run the shard
        timeout-minutes: 330
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ inputs.shards }}
          FRESH: ${{ inputs.fresh-controls || '' }}
        run: |
          tar -xf plan.tar
          exec compatctl run --plan plan --shard "$SHARD/$SHARDS" --out "shards/$SHARD" ${FRESH:+--fresh-controls}
      # actions/cache itself saves only after a success, and a shard that fails has made its controls too.
      - if: ${{ !cancelled() && steps.controls.outcome == 'success' }}
        uses: actions/cache/save@v5
        with:
          path: |
            ~/.cache/compatctl/controls
            ~/.cache/compatctl/history
          key: ${{ steps.controls.outputs.cache-primary-key }}
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: ${{ inputs.name }}-shard-${{ matrix.shard }}
          path: |
            shards
            !shards/**/secrets.json
          include-hidden-files: true
          overwrite: true
          retention-days: 7

  # Each has a machine to itself, since cost is timed.
  measure:
    needs: plan
    if: needs.plan.outputs.measurements != '[]'
    runs-on: ubuntu-latest
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        name: ${{ fromJSON(needs.plan.outputs.measurements) }}
    steps:
      - uses: actions/checkout@v5
        with:
          repository: ${{ inputs.compatctl-repository || github.repository }}
          ref: ${{ needs.plan.outputs.commit }}
          token: ${{ secrets.compatctl-token || github.token }}
          persist-credentials: false
      - uses: ./.github/actions/setup
        with:
          browser: "true"
      - if: inputs.tarball-artifact != ''
        uses: actions/download-artifact@v7
        with:
          name: ${{ inputs.tarball-artifact }}
          path: tarball
          run-id: ${{ inputs.tarball-run-id || github.run_id }}
          github-token: ${{ inputs.tarball-run-id && github.token || '' }}
      - name: Measure
        timeout-minutes: 160
        env:
          NAME: ${{ matrix.name }}
          SUBJECT: ${{ inputs.subject }}
          PACKAGE: ${{ inputs.package }}
          SPEC: ${{ inputs.version }}
        run: |
          [[ ! -d tarball ]] || SPEC=$(echo ./tarball/*.tgz)
          exec compatctl measure "$NAME" --out "measured/$NAME" --subject "$SUBJECT" ${SPEC:+--package "$PACKAGE=$SPEC"}
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: ${{ inputs.name }}-measured-${{ matrix.name }}
          path: |
            measured
            !measured/**/secrets.json
          include-hidden-files: true
          overwrite: true

  merge:
    needs: [plan, shard, measure]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          repository: ${{ inputs.compatctl-repository || github.repository }}
          ref: ${{ needs.plan.outputs.commit }}
          token: ${{ secrets.compatctl-token || github.token }}
          persist-credentials: false
      - uses: ./.github/actions/setup
      - uses: actions/download-artifact@v7
        with:
          pattern: ${{ inputs.name }}-shard-*
          merge-multiple: true
          path: shards
      - if: needs.plan.outputs.measurements != '[]'
        uses: actions/download-artifact@v7
        with:
          pattern: ${{ inputs.name }}-measured-*
          merge-multiple: true
          path: measured
      - name: Merge
        run: exec compatctl merge shards/* --out report
      - name: Add the measurements
        if: ${{ !cancelled() && hashFiles('report/summary.json') != '' && needs.plan.outputs.measurements != '[]' }}
        env:
          NAMES: ${{ join(fromJSON(needs.plan.outputs.measurements), ' ') }}
        run: |
          # One that is missing fails the job, and the report still gets the others. 1 and 3 are the run's own verdict.
          status=0
          for name in $NAMES; do
            compatctl report report --measured "measured/$name" > /dev/null || [[ $? = [13] ]] || status=2
          done
          exit "$status"
      - name: Summarise
        if: ${{ !cancelled() && hashFiles('report/job-summary.md') != '' }}
        run: cat report/job-summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: ${{ inputs.name }}-report
          path: |
            report
            !report/**/secrets.json
          include-hidden-files: true
          overwrite: true
