# shellcheck shell=sh disable=SC2034 # The scripts that read this use its variables.
set -u
root=$PWD
PATH=$root/build/bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
. tests/support/expect.sh
cd "$scratch" || exit
export HEDDLE_DEVICE=model:icebreaker
