# shellcheck shell=bash
# The Debian packages that percept needs, and a way to install those that are missing.

BUILD_PACKAGES=(build-essential cmake pkg-config libopenmpi-dev openmpi-bin libscalapack-openmpi-dev
  libpetsc-real-dev libnetcdf-dev libhdf5-dev libopenblas-dev libglib2.0-dev libyaml-dev
  libxxhash-dev libgsl-dev libfreetype-dev libharfbuzz-dev libfontconfig-dev libpng-dev
  libexif-dev libsndfile1-dev libsoxr-dev)
DATA_PACKAGES=(fonts-dejavu-core fonts-dejavu-extra pocketsphinx-en-us scowl)
REPORT_PACKAGES=(python3 python3-xarray python3-netcdf4 python3-pandas python3-matplotlib
  python3-jinja2 python3-yaml)
# shellcheck disable=SC2034  # for the scripts that source this file
PACKAGES=("${BUILD_PACKAGES[@]}" "${DATA_PACKAGES[@]}" "${REPORT_PACKAGES[@]}")

# Fails, having changed nothing, if packages are missing and apt cannot be used.
install_packages() {
  command -v apt-get >/dev/null || return 1
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    as_root=(sudo)
    command -v sudo >/dev/null && { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; } ||
      return 1
  fi
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Open MPI refuses to run as root unless told twice, and containers often have no other user.
allow_root_mpi() {
  ((EUID != 0)) || export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
}
