#!/usr/bin/env bash
# Installs a .deb in a new, bare Debian root and uses it there, with the tarball beside it.
# As root: check_deb.sh DEB. SUITE chooses the release, and MIRROR replaces debootstrap's default.
set -euo pipefail

deb=$(realpath "$1")
cd "$(dirname "$0")/../.."
root=$(mktemp --directory --tmpdir=/var/tmp deskgate-root.XXXXXX)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"

# Every mount and process ends with its namespace.
apart=(unshare --mount --propagation private --pid --fork --kill-child)

"${apart[@]}" --mount-proc debootstrap --variant=minbase "${SUITE:-bookworm}" "$root" \
    ${MIRROR:+"$MIRROR"} >/dev/null

mkdir "$root/check"
cp "$deb" "$root/check/deskgate.deb"
cp "$(dirname "$deb")"/deskgate-*-linux-*.tar.xz "$root/check/deskgate.tar.xz"
cp -r tests pyproject.toml "$root/check"
cp /etc/hosts "$root/etc/hosts"
.venv/bin/uv pip install --quiet --python .venv --target "$root/check" \
    --constraints constraints.txt hypothesis psutil pytest pytest-asyncio pytest-timeout websockets

# Not chroot: inside one the kernel refuses the user namespaces that confine commands.
# shellcheck disable=SC2016
"${apart[@]}" bash -euc '
    mount --bind "$1" "$1"
    cd "$1"
    mount -t proc proc proc
    mount -t devpts -o newinstance,ptmxmode=666 devpts dev/pts
    pivot_root . mnt
    umount --lazy /mnt
    exec env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 bash /check/tests/packaging/in_bare_root.sh
' - "$root"
