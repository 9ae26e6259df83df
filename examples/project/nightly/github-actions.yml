# Copy to .github/workflows/. The runner has miscue, micromamba, cmake and jq on PATH, and a GPU.
name: CUDA upgrade check

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      toolkit:
        description: The toolkit to try
        default: latest

permissions:
  contents: read

concurrency: cuda-upgrade-check

jobs:
  check:
    runs-on: [self-hosted, linux]
    timeout-minutes: 240
    env:
      OLD: "12.8"
      NEW: ${{ inputs.toolkit || 'latest' }}
    steps:
      - uses: actions/checkout@v4

      # Toolkits, builds and the history stay in the runner's home folder from night to night.
      - name: Go or no-go
        run: nightly/run "$OLD" "$NEW" --require-engine gpu

      - name: Summary
        if: ${{ !cancelled() && hashFiles('miscue-out/summary.md') != '' }}
        run: cat miscue-out/summary.md >>"$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: miscue-report
          path: miscue-out
