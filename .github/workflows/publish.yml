# A tag such as v1.2.3 publishes that version. docs/releasing.md lists the secrets.
name: Publish

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  package:
    needs: test
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
          package-manager-cache: false
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm ci
      - name: Package, with the README's links leading to this repository
        run: |
          npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          npx vsce package --no-dependencies --githubBranch "$GITHUB_REF_NAME" --out agent-board.vsix
          npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            agent-board.vsix
            *.tgz

  # One job each, so that a failed one can be run again alone.
  publish:
    needs: package
    runs-on: ubuntu-latest
    environment: release
    permissions:
      id-token: write
    strategy:
      fail-fast: false
      matrix:
        target: [marketplace, open-vsx, npm]
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 26
          package-manager-cache: false
      - uses: actions/download-artifact@v5
        with:
          name: packages
      - if: matrix.target == 'marketplace'
        uses: azure/login@v2
        with:
          client-id: ${{ secrets.AZURE_CLIENT_ID }}
          tenant-id: ${{ secrets.AZURE_TENANT_ID }}
          allow-no-subscriptions: true
      - if: matrix.target == 'marketplace'
        run: npx --yes @vscode/vsce@4 publish --azure-credential --packagePath agent-board.vsix
      - if: matrix.target == 'open-vsx'
        run: npx --yes ovsx@1 publish agent-board.vsix
        env:
          OVSX_PAT: ${{ secrets.OVSX_PAT }}
      - if: matrix.target == 'npm'
        run: npm publish ./*.tgz --access public
