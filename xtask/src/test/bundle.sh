#!/bin/sh
# Runs the test programs beside this script on NVIDIA's first GPU, or on the device that KERNC_DEVICE names.
# usage: ./run [FILTER]
bundle=$(cd "$(dirname "$0")" && pwd) || exit
scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT
export KERNC_DEVICE="${KERNC_DEVICE:-cuda}"

passes() {
    (cd "$(mktemp -d "$scratch/XXXXXX")" && timeout 120 "$1") </dev/null >"$scratch/out" 2>"$scratch/log" ||
        { echo "exit status $?" >>"$scratch/log"; return 1; }
    [ ! -e "$1.out" ] || diff "$1.out" "$scratch/out" >>"$scratch/log"
}

passed=0 failed=0
while read -r name; do
    case $name in *"$1"*) ;; *) continue ;; esac
    if passes "$bundle/$name"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "---- FAILED $name"
        cat "$scratch/out" "$scratch/log"
    fi
done <"$bundle/tests.txt"
echo "$passed passed, $failed failed"
[ "$passed" -gt 0 ] && [ "$failed" -eq 0 ]
