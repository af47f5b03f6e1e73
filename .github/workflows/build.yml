name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  PYTHONUTF8: "1"

jobs:
  test-linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Let bubblewrap make user namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make test

  # The other tests need X11, D-Bus or bubblewrap.
  test-elsewhere:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: macos-15, bin: .venv/bin }
          - { system: windows-latest, bin: .venv/Scripts }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python installers/deskgate_installers/bootstrap.py test
      - run: ${{ matrix.bin }}/mypy
      - run: ${{ matrix.bin }}/pytest tests/{catalog,config,gate,history,mdp}

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-24.04, bin: .venv/bin }
          - { system: macos-15, bin: .venv/bin }
          - { system: windows-latest, bin: .venv/Scripts }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          printf '%s\n' 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - name: Build, as `make package` does
        run: |
          python installers/deskgate_installers/bootstrap.py package
          ${{ matrix.bin }}/python -m deskgate_packaging

      - name: Use the .deb in a bare Debian root
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install --yes debootstrap debian-archive-keyring
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          sudo make check-deb
      - name: Use the app from the disk image
        if: runner.os == 'macOS'
        run: |
          hdiutil attach -mountpoint "$RUNNER_TEMP/volume" dist/*.dmg
          tests/packaging/first_call.sh "$RUNNER_TEMP/volume/Deskgate.app/Contents/MacOS/deskgate"
      - name: Install and use the app
        if: runner.os == 'Windows'
        run: |
          env MSYS_NO_PATHCONV=1 dist/*-setup.exe /S
          tests/packaging/first_call.sh "$LOCALAPPDATA/Programs/Deskgate/Scripts/deskgate.exe"

      - uses: actions/upload-artifact@v4
        with:
          name: deskgate-${{ runner.os }}
          path: dist/deskgate*
          if-no-files-found: error
