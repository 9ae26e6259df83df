# shellcheck shell=bash
# What the other scripts share. Each function installs only what is missing, and says so first.

repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_folder=$repository/build
python_tools=$repository/.tools/python

install_packages() {
    local package missing=() as_root=()
    for package in "$@"; do
        if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
            missing+=("$package")
        fi
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "error: this script installs with apt-get, which is not here" >&2
        echo "help: install the equivalents of ${missing[*]}, then build with CMake" >&2
        exit 3
    fi
    echo "Installing with apt-get: ${missing[*]}"
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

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

# Takes CMake options.
configure() {
    local generator=(-G Ninja)
    [ ! -f "$build_folder/CMakeCache.txt" ] || generator=()
    cmake -S "$repository" -B "$build_folder" "${generator[@]}" --log-level=WARNING "$@"
}
