#!/usr/bin/env bash
# Builds the project's private virtual environment, .venv, with one of pyproject.toml's extras if
# named. Does nothing if that is done, or if the active environment has all that is needed.
# Prints the folder that holds the programs to use.
# Usage: utils/setup_env.sh [neural|test|benchmark]
set -euo pipefail
root=$(cd -P -- "$(dirname -- "$0")/.." >/dev/null && pwd)
venv=$root/.venv
extra=${1:-}

active_environment_serves() {
  command -v pylid >/dev/null && ! [ "$(command -v pylid)" -ef "$venv/bin/pylid" ] || return 1
  case $extra in
    neural) python -c "import torch" ;;
    test) python -c "import hypothesis, mypy, pytest, ruff, sklearn, torch, xdist" && command -v shellcheck ;;
    benchmark) python -c "import hmmlearn, parselmouth, pysptk, sklearn, transformers" ;;
  esac >/dev/null 2>&1
}
if active_environment_serves; then
  dirname -- "$(command -v pylid)"
  exit 0
fi
echo "$venv/bin"

if [ ! -f "$root/pyproject.toml" ]; then
  echo "$0: this needs more than is installed; install pylid again with the extra [$extra]" >&2
  exit 1
fi

# A note names the folder too, because a virtual environment cannot be moved.
wanted="$root $(cat "$root/"{pyproject.toml,constraints.txt} | cksum)"
is_installed() { [[ -f $venv/installed-$1 && $(<"$venv/installed-$1") == "$wanted" ]]; }
! is_installed "${extra:-base}" || exit 0

# pyenv reads .python-version only inside the checkout.
cd -- "$root"
version=$(cat .python-version)
python=${PYTHON:-$(command -v "python$version" || echo python3)}
if ! "$python" -c "import sys; sys.exit(sys.version_info < (${version/./, }))"; then
  echo "$0: pylid needs Python $version or later; name one, as in: PYTHON=/usr/bin/python$version ./run.sh" >&2
  exit 1
fi

# Of two runs that start together, one installs and the other waits.
mkdir -p "$venv"
exec 7>>"$venv/install.lock"
"$python" -c "import fcntl; fcntl.flock(7, fcntl.LOCK_EX)"
! is_installed "${extra:-base}" || exit 0

pip_install() { "$venv/bin/python" -m pip install --no-compile --constraint constraints.txt "$@"; }
install() {
  if is_installed base; then
    # Installing pylid again would take it away, for a moment, from the runs that are using it.
    pip_install --only-deps ".[$extra]"
  else
    rm -f "$venv"/installed-*
    # --only-deps came with pip 26.2.
    "$python" -m venv "$venv" && pip_install "pip>=26.2" --editable ".${extra:+[$extra]}"
  fi
}

echo "Installing ${extra:+the extra [$extra] of }pylid in $venv (first use only)" >&2
if ! install >"$venv/install.log" 2>&1; then
  tail -n 5 "$venv/install.log" >&2
  echo "$0: the installation failed; the log is in $venv/install.log" >&2
  exit 1
fi
# pip would compile on one core. A library may hold files that are not meant to compile.
"$venv/bin/python" -m compileall -q -j 0 pylid "$venv/lib" >>"$venv/install.log" 2>&1 || true
# Every extra includes neural. A note that is there already may be being read.
for part in base ${extra:+neural "$extra"}; do
  is_installed "$part" || echo "$wanted" >"$venv/installed-$part"
done
