name: Installers

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    container:
      image: ${{ matrix.container }} # none on Windows and macOS
      options: --privileged
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          # The bundle needs a C library as new as the builder's, so it is built on Debian 12.
          # The smoke test mounts a bare system, for which the container must be privileged.
          - system: linux
            runner: ubuntu-latest
            container: python:3.11-bookworm
          - { system: windows, runner: windows-latest }
          # Likewise the app needs a macOS as new as the builder's, so not the latest one.
          - { system: macos, runner: macos-15 }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - if: matrix.system != 'linux'
        uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: matrix.system == 'windows'
        run: choco install nsis --yes --no-progress
      - run: python packaging/build.py ${{ matrix.system }}
      - run: python packaging/smoke.py ${{ matrix.system }}
      - uses: actions/upload-artifact@v5
        with:
          name: clustviz-${{ matrix.system }}
          path: dist/
          compression-level: 0
          if-no-files-found: error
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v5
        with:
          name: screenshots-${{ matrix.system }}
          path: build/${{ matrix.system }}/smoke/*.png
