#!/usr/bin/env bash
# The part of check_deb.sh that runs inside the bare root.
set -euo pipefail
cd /check

install_packages() {
    DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "$@" >/dev/null
}

echo "Installing the package"
apt-get -qq update
install_packages ./deskgate.deb
deskgate --version

# Before the test's desktop brings more libraries. Qt loads the GTK theme only where GTK is.
echo "Looking for libraries that it needs and does not declare"
if find /opt/deskgate -name '*.so*' -not -name libqgtk3.so -not -path '*.libs/*' -exec ldd {} + |
    grep 'not found'; then
    exit 1
fi

echo "Installing a desktop"
install_packages python3 xz-utils xvfb xauth openbox trayer xdotool x11-utils dbus-daemon dbus-bin \
    gnome-keyring libsecret-tools desktop-file-utils libglib2.0-bin

# A certificate that only this root's own store vouches for.
openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=check -addext subjectAltName=IP:127.0.0.1 \
    -keyout server.key -out /usr/local/share/ca-certificates/server.crt 2>/dev/null
cat /usr/local/share/ca-certificates/server.crt server.key >server.pem
update-ca-certificates >/dev/null

ln -s /usr/bin/deskgate /usr/bin/deskgate-mcp /usr/local/bin # where the shared tests look
useradd --create-home person
chown person /check
runuser -u person -- python3 -m pytest -v -W ignore::pytest.PytestConfigWarning \
    tests/e2e/test_main_job.py tests/packaging/installed.py

echo "Removing the package"
dpkg --purge deskgate >/dev/null
test ! -e /opt/deskgate
echo "All passed"
