# shellcheck shell=bash
# Sourced by the other scripts: finds the Debian or Ubuntu packages that are missing, and installs them.

BUILD_PACKAGES=(build-essential pkg-config libasound2-dev)
WINDOW_PACKAGES=(libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon0 libxkbcommon-x11-0 libwayland-client0)

if ! command -v cargo >/dev/null && [ -x "$HOME/.cargo/bin/cargo" ]; then
    PATH=$HOME/.cargo/bin:$PATH
fi
if ! command -v cargo >/dev/null; then
    echo "teem needs Rust 1.95 or later: see https://rustup.rs" >&2
    exit 1
fi

# Outside a desktop session, Mesa's layer that picks the desktop's GPU only prints a false error.
[ -n "${XDG_RUNTIME_DIR:-}" ] || export NODEVICE_SELECT=1

# Mesa has the drivers for AMD and Intel cards, and lavapipe for a machine with no GPU.
has_vulkan_driver() {
    [ -n "${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-}" ] ||
        compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null ||
        compgen -G '/etc/vulkan/icd.d/*.json' >/dev/null
}

# Installs what building and running teem need, and the packages named as arguments.
install_packages() {
    local wanted=("${BUILD_PACKAGES[@]}" libvulkan1 "${WINDOW_PACKAGES[@]}" "$@")
    has_vulkan_driver || wanted+=(mesa-vulkan-drivers)
    install_only "${wanted[@]}"
}

install_only() {
    # Elsewhere, teem's own messages name what is missing.
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
    local missing=() as_root=() package
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *'ok installed'* ]] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    echo "Installing the system packages that are missing: ${missing[*]}" >&2
    if [ "$(id -u)" -ne 0 ]; then
        if ! command -v sudo >/dev/null; then
            echo "That needs root. As root, run: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    # One broken source among many fails the update, and the install may still work.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# Makes `cargo` one that builds for the targets named as arguments.
use_rust_for() {
    local toolchain=$PWD/target/toolchain host target missing=()
    for target in "$@"; do
        [ -d "$(rustc --print target-libdir --target "$target")" ] || missing+=("$target")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ ! -d "$toolchain" ] && rustup target add "${missing[@]}" && return 0

    # conda-forge has a Rust with the targets, for machines on which rustup cannot add them.
    if ! command -v micromamba >/dev/null; then
        echo "This needs Rust's targets $*, from rustup or through micromamba." >&2
        exit 1
    fi
    host=$(rustc --print host-tuple)
    local packages=(rust=1.96 "rust-std-$host=1.96") action=create
    for target in "$@"; do
        [ -d "$toolchain/lib/rustlib/$target" ] || packages+=("rust-std-$target=1.96")
    done
    [ ! -d "$toolchain" ] || action=install
    # Without its dependencies, which are a second C compiler.
    [ ${#packages[@]} -eq 2 ] || micromamba "$action" --quiet --yes --prefix "$toolchain" \
        --override-channels -c conda-forge --no-deps "${packages[@]}"
    PATH=$toolchain/bin:$PATH
}

# Makes `python` one that has the tests' packages and the linters.
use_python_tools() {
    [ -d target/python ] || python3 -m venv target/python
    PYTHON=$PWD/target/python/bin/python
    [ -e "$PYTHON" ] || PYTHON=$PWD/target/python/Scripts/python
    python -m pip install --quiet --disable-pip-version-check -r python/requirements.txt
    # The module finds Python's functions when it is loaded, and links to no library of Python's.
    export PYO3_BUILD_EXTENSION_MODULE=1 PYTHONDONTWRITEBYTECODE=1
}

python() {
    "$PYTHON" "$@"
}
