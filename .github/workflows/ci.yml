name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  # Everything, with real Chromium, VS Code and shells.
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome
          INSTALL_FROM_GIT: "1"

  # The tests that need no Linux program, then the package as a user installs it.
  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - run: npm ci
      - run: npx vitest run test/unit/{properties,fuzz,writing,create-tasks,import,other-tools,export}.test.ts
      - run: npm install --global "./$(npm pack --silent)"
      - name: Take a task from start to merge
        working-directory: ${{ runner.temp }}
        run: |
          git init --initial-branch main 'a project' && cd 'a project'
          git config user.name CI && git config user.email ci@example.com
          agent-board init --merge-driver
          agent-board add CON --priority high
          agent-board commit
          agent-board start 1
          agent-board finish 1
          agent-board merge 1
          agent-board list stage:done | grep CON
          agent-board check
