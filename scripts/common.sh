# shellcheck shell=bash
# What the other scripts share. Each function installs only what is missing, and says so first.

repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_folder=$repository/build
python_tools=$repository/.tools/python

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "error: installing packages needs root, and there is no sudo" >&2
        echo "help: have root install the packages that are missing, then run this again" >&2
        exit 3
    fi
}

is_installed() {
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

install_packages() {
    local package missing=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "error: this script installs with apt-get, which is not here" >&2
        echo "help: install the equivalents of ${missing[*]}, then build with CMake" >&2
        exit 3
    fi
    echo "Installing with apt-get: ${missing[*]}"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Takes packages that each have a service of their own name. Tests start private copies, so a
# service that this installs is neither started nor left to start at boot.
install_without_services() (
    missing=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    policy=/usr/sbin/policy-rc.d
    if [ ! -e "$policy" ] && command -v apt-get >/dev/null; then
        trap 'as_root rm -f "$policy"' EXIT
        printf '#!/bin/sh\nexit 101\n' | as_root tee "$policy" >/dev/null
        as_root chmod +x "$policy"
    fi
    install_packages "${missing[@]}"
    for package in "${missing[@]}"; do
        # The machine's own policy may have let it start. Both fail where there is nothing to do.
        as_root service "$package" stop >/dev/null 2>&1 || true
        as_root update-rc.d "$package" disable >/dev/null 2>&1 || true
    done
)

# Takes pinned requirements, such as ruff==0.14.0.
install_python_tools() {
    local present requirement missing=()
    present=$("$python_tools/bin/python" -m pip freeze 2>/dev/null || true)
    for requirement in "$@"; do
        grep -qixF "${requirement//-/_}" <<<"${present//-/_}" || missing+=("$requirement")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    install_packages python3-venv ca-certificates
    echo "Installing from PyPI into $python_tools: ${missing[*]}"
    /usr/bin/python3 -m venv "$python_tools"
    "$python_tools/bin/python" -m pip install --quiet "${missing[@]}"
}

# nvcc 13 needs driver 580, and 12 needs 525.
nvcc_version_for_driver() {
    local driver
    driver=$(cut -d. -f1 /sys/module/nvidia/version 2>/dev/null || true)
    if [ "${driver:-580}" -lt 580 ]; then echo 12.9; else echo 13.0; fi
}

# Leaves an nvcc on PATH.
install_nvcc() {
    command -v nvcc >/dev/null && return 0
    local cache=${XDG_CACHE_HOME:-$HOME/.cache}/miscue version root
    version=$(nvcc_version_for_driver)
    for root in "${CUDA_HOME:-/usr/local/cuda}" /opt/cuda "$cache/toolkits/$version"; do
        if [ -x "$root/bin/nvcc" ]; then
            export PATH=$PATH:$root/bin
            return 0
        fi
    done
    echo "Installing nvcc $version from conda-forge into $root, under NVIDIA's CUDA licence"
    # Renamed when whole, so that an interrupted install is never taken for a toolkit.
    local partial=$cache/partial-toolkit
    rm -rf "$partial"
    mkdir -p "$cache/toolkits"
    if command -v micromamba >/dev/null; then
        micromamba create --quiet --yes --prefix "$partial" \
            --override-channels --channel conda-forge "cuda-nvcc-impl=$version"
    else
        install_python_tools "$rattler"
        "$python_tools/bin/python" "$repository/scripts/conda_install.py" \
            "$partial" "cuda-nvcc-impl=$version"
    fi
    mv --no-target-directory "$partial" "$root"
    export PATH=$PATH:$root/bin
}

# The conda client for machines that have no micromamba.
rattler=py-rattler==0.30.0

install_build_tools() {
    install_packages g++ cmake ninja-build python3 python3-jinja2 libcli11-dev libfmt-dev \
        libpugixml-dev libtomlplusplus-dev libxxhash-dev nlohmann-json3-dev libsqlite3-dev \
        libzstd-dev clang-19 libclang-rt-19-dev llvm-19
    install_nvcc
}

# The sass engine needs it, and not every toolkit has it. It needs a built miscue.
install_nvdisasm() (
    [[ $("$build_folder/bin/miscue" doctor 2>&1) != *"toolkits install nvdisasm"* ]] || {
        if ! command -v micromamba >/dev/null && ! command -v pip3 >/dev/null; then
            install_packages python3-venv ca-certificates
            /usr/bin/python3 -m venv "$python_tools"
            PATH=$PATH:$python_tools/bin
        fi
        "$build_folder/bin/miscue" toolkits install nvdisasm
    }
)

# Exports MISCUE_TEST_TOOLKITS, a folder with a toolkit under each of these versions, unless it is
# set. They are kept out of the user's cache, where every run would pick them up. It needs a built
# miscue.
install_test_toolkits() {
    [ -z "${MISCUE_TEST_TOOLKITS:-}" ] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "There is no micromamba, so the tests that need several toolkits will be skipped"
        return 0
    fi
    local cache=$repository/.tools/cache links=$repository/.tools/toolkits version nvcc
    mkdir -p "$links"
    for version in "$@"; do
        nvcc=$(realpath "$(command -v nvcc)")
        if [[ $("$nvcc" --version) != *", V$version."* ]]; then
            nvcc=$(XDG_CACHE_HOME=$cache "$build_folder/bin/miscue" toolkits install "$version" --json |
                python3 -c 'import json, sys; print(json.load(sys.stdin)["installed"][0]["nvcc"])')
        fi
        ln -sfn "${nvcc%/bin/nvcc}" "$links/$version"
    done
    export MISCUE_TEST_TOOLKITS=$links
}

# Takes CMake options.
configure() {
    local generator=(-G Ninja)
    [ ! -f "$build_folder/CMakeCache.txt" ] || generator=()
    cmake -S "$repository" -B "$build_folder" "${generator[@]}" --log-level=WARNING "$@"
}
