name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

# Nothing here signs or publishes, so no job has a secret or may write.
permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  thunderbird:
    name: Everything, in real Thunderbird
    runs-on: ubuntu-latest
    timeout-minutes: 40
    # Debian, because Ubuntu's Thunderbird is a Snap.
    container:
      image: node:20-bookworm
      # The sandbox makes a network namespace, which a container's default profile forbids.
      options: --privileged --init --shm-size=1g
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  portable:
    name: Without Thunderbird, on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: macos-latest, python: "3.13" }
          - { os: windows-latest, python: "3.12" }
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Install the locked tools
        shell: bash
        run: |
          python -m pip install "uv==$(sed -n 's/^UV_VERSION=//p' dev)"
          uv sync --locked
          npm ci
      - run: uv run --no-sync pytest -n auto tests/unit tests/addon tests/release
