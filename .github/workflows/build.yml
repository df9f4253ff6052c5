# Tests and packages Sporeling on all three systems. actionlint accepts this file, but it has never run.
name: Test and package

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
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, python: "3.11" }
          - { os: ubuntu-24.04, python: "3.14" }
          - { os: windows-2025, python: "3.13" }
          - { os: macos-15, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Test and lint
        if: runner.os == 'Linux'
        run: bash .ci/run
      - name: Test
        if: runner.os != 'Linux'
        run: python scripts/test.py -q

  package:
    strategy:
      fail-fast: false
      matrix:
        # A Linux build runs only on systems at least as new as the one that made it.
        os: [ubuntu-22.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13" # the newest for which every optional library has a wheel on Windows
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - run: python scripts/package.py
      - name: Try it on Linux
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb libgl1-mesa-dri
          xvfb-run -a python scripts/smoke.py dist/sporeling/sporeling
      # The other two runners have no graphics card to rely on.
      - name: Try it on macOS
        if: runner.os == 'macOS'
        run: python scripts/smoke.py --skip opengl dist/sporeling/sporeling
      - name: Install it on Windows, and try that
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process (Get-Item dist/*-setup.exe).FullName -ArgumentList /S -Wait
          python scripts/smoke.py --skip opengl "$env:LOCALAPPDATA/Programs/Sporeling/sporeling.exe"
      - uses: actions/upload-artifact@v5
        with:
          name: sporeling-${{ runner.os }}
          path: |
            dist/*-setup.exe
            dist/*.tar.gz
          if-no-files-found: error
          compression-level: 0
