#!/bin/sh
# vscode PREFIX: the work of `heddle vscode`. VS Code disowns an extension that it did not install
# itself, so this writes the zip that it takes.
set -eu
prefix=$1 parts=$1/share/heddle/vscode

stop() {
    printf 'heddle: %s\n' "$1" >&2
    exit 1
}

command -v zip > /dev/null || stop "the extension needs zip; install that package"
work=$(mktemp -d) || stop "cannot create a temporary folder; check TMPDIR"
trap 'rm -rf "$work"' EXIT

[ "$(heddle --prefix 2> /dev/null)" = "$prefix" ] || PATH=$prefix/bin:$PATH
mkdir "$work/extension"
cp "$parts/package.json" "$parts/adapter.sh" "$work/extension"
printf '%s\n' "$PATH" > "$work/extension/path"
(cd "$work" && zip -qr heddle.vsix extension)
{ mkdir -p .vscode && mv "$work/heddle.vsix" .vscode; } || stop "cannot write to the folder .vscode"

if [ -e .vscode/launch.json ] || [ -L .vscode/launch.json ]; then
    printf 'Left .vscode/launch.json as it is. %s has a configuration to add.\n' "$parts/launch.json"
else
    cp --no-preserve=mode "$parts/launch.json" .vscode
    echo 'Wrote .vscode/launch.json. Set "program" in it.'
fi
echo 'Then run: code --force --install-extension .vscode/heddle.vsix'
