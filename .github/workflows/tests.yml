name: Tests

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.runner }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.15"]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - if: matrix.runner == 'ubuntu-latest' && matrix.python == '3.11'
        run: python packaging/launch.py lint
      # Some tests read PDFs with poppler. On Linux the launcher installs it.
      - if: runner.os == 'macOS'
        run: brew install poppler
      - run: python packaging/launch.py test
