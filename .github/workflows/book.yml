name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13", "3.14"]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: .ci/run
      - if: matrix.python == '3.11'
        uses: actions/upload-pages-artifact@v4
        with:
          path: _build/html
      - if: matrix.python == '3.11'
        uses: actions/upload-artifact@v4
        with:
          name: colab
          path: _build/colab
          if-no-files-found: ignore
      - id: colab
        run: if [ -d _build/colab ]; then echo "built=true" >> "$GITHUB_OUTPUT"; fi
    outputs:
      colab: ${{ steps.colab.outputs.built }}

  # What a reader does. Last digits may differ here, so outputs are not compared.
  workbook:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
      - if: runner.os == 'macOS'
        run: brew install libomp
      - name: Install the wheel
        run: |
          python -m pip wheel --no-deps --wheel-dir dist .
          python -m pip install --constraint requirements.txt "$(ls dist/*.whl)[lab,practice]"
      - name: Write the workbook, run some chapters, and look for a broken claim
        working-directory: ${{ runner.temp }}
        run: |
          fitbook workbook workbook
          jupyter execute --inplace workbook/chapters/{01,10,22,28,31}-*.ipynb
          fitbook progress workbook
          if grep "no longer holds: " workbook/chapters/{01,10,22,28,31}-*.ipynb; then exit 1; fi

  pages:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4

  # Colab opens only what is on a branch. This one holds nothing but generated copies.
  colab:
    if: github.ref == 'refs/heads/main' && needs.test.outputs.colab
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: colab
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          git init --initial-branch colab
          git add .
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
            commit --message "Copy the chapters at $GITHUB_SHA for Colab"
          git push --force "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" colab
