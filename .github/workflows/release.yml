name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  binaries:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest that GitHub offers, so that the binary needs no newer C library.
          - { name: linux-x86_64, runner: ubuntu-22.04, binary: teem, gpu: --backend vulkan }
          - { name: windows-x86_64, runner: windows-latest, binary: teem.exe, gpu: --backend dx12 --adapter Basic }
          - { name: macos-arm64, runner: macos-latest, binary: teem, gpu: --backend metal }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - if: runner.os == 'Linux'
        run: source scripts/packages.sh && install_packages mesa-vulkan-drivers
      - run: cargo build --release --locked --features sound
      - name: Pack
        run: |
          mkdir -p dist teem
          cp target/release/${{ matrix.binary }} README.md CHANGELOG.md LICENSE-* teem/
          tar -czf dist/teem-${{ matrix.name }}.tar.gz teem
      - name: Doctor
        run: teem/${{ matrix.binary }} doctor ${{ matrix.gpu }} | tee dist/doctor-${{ matrix.name }}.txt
      # A failed report is the one that is wanted most.
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with: { name: "dist-binary-${{ matrix.name }}", path: dist }

  wheels:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: { python-version: "3.10" }
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          manylinux: "2_28"
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
      - run: python -m pip install dist/*.whl && python -m teem --version
      - uses: actions/upload-artifact@v4
        with: { name: "dist-wheel-${{ matrix.runner }}", path: dist }

  site:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: scripts/web build
      - uses: actions/upload-pages-artifact@v4
        with: { path: target/web }

  pages:
    if: github.ref_type == 'tag' && github.event_name == 'push'
    needs: site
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

  release:
    if: github.ref_type == 'tag' && github.event_name == 'push'
    needs: [binaries, wheels]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with: { pattern: dist-*, merge-multiple: true, path: dist }
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
