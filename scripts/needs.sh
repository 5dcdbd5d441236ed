# shellcheck shell=bash
# Finding and installing the programs that the scripts need.

need_rust() {
    command -v cargo >/dev/null && return
    echo "Rust is missing. Install it from https://rustup.rs, then run this again." >&2
    exit 1
}

# install_package PACKAGE...: from Debian, if that takes no password.
install_package() {
    local root=()
    [ "$(id -u)" = 0 ] || root=(sudo -n)
    if command -v apt-get >/dev/null && "${root[@]}" true 2>/dev/null; then
        echo "Installing $*" >&2
        "${root[@]}" apt-get update -qq
        "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >&2
    else
        echo "Missing: $*. On Debian or Ubuntu run: sudo apt-get install $*" >&2
        exit 1
    fi
}

# need PROGRAM PACKAGE
need() {
    command -v "$1" >/dev/null || install_package "$2"
}
