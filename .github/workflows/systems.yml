# The tests and the bundle on real Windows and macOS.
#
# This workflow has never been run. It has only been checked with actionlint.
# Linux, and Windows Python under Wine, are tested by .ci/run.
name: Windows and macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux-model:
    name: Train the demo on Linux, for comparison
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python run.py demo -o linux.baat
      - uses: actions/upload-artifact@v5
        with:
          name: linux-model
          path: linux.baat
          retention-days: 1

  tests:
    needs: linux-model
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-latest, macos-latest, macos-15-intel]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/download-artifact@v6
        with:
          name: linux-model
          path: ${{ runner.temp }}
      - run: python run.py test -n auto --dist loadfile
        env:
          BAAT_TEST_DEMO_MODEL: ${{ runner.temp }}/linux.baat

  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: windows-latest, platform: windows }
          - { runner: macos-latest, platform: macos }
          - { runner: macos-15-intel, platform: macos-intel }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Build the bundle
        run: python run.py bundle dist/baat-${{ matrix.platform }} --platform ${{ matrix.platform }}
      # The test gets what people get: the zip, unpacked in another place by the system's own tool.
      - name: Unzip on Windows
        if: runner.os == 'Windows'
        run: Expand-Archive dist/baat-windows.zip "dist/My programs"
      - name: Unzip on macOS
        if: runner.os == 'macOS'
        run: ditto -x -k dist/baat-${{ matrix.platform }}.zip "dist/My programs"
      - name: Start it, and make a tagger
        run: python run.py test tests/ecosystem/test_bundle_run.py
        env:
          BAAT_TEST_BUNDLE: dist/My programs/baat
      - uses: actions/upload-artifact@v5
        with:
          name: baat-${{ matrix.platform }}
          path: dist/baat-${{ matrix.platform }}.zip
          compression-level: 0
