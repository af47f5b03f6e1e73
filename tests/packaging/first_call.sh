#!/usr/bin/env bash
# Starts an installed app and reads a file through it, on any system: first_call.sh PROGRAM
set -euo pipefail
export MSYS_NO_PATHCONV=1 # or Git for Windows rewrites /files/read

deskgate=$1
cd "$(mktemp -d)"
export DESKGATE_HOME=instance
mkdir notes
echo hello >notes/a.txt

"$deskgate" --expose notes &
trap '"$deskgate" stop' EXIT
for _ in $(seq 60); do
    "$deskgate" status >/dev/null 2>&1 && break
    sleep 1
done
"$deskgate" call GET /files/read path=notes/a.txt | grep hello
