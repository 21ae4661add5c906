#!/bin/sh
# VS Code starts this with the PATH of a login, which lacks a virtual environment. So the extension
# holds the PATH that `heddle vscode` had.
PATH=$(cat "$(dirname "$0")/path")
! command -v heddle > /dev/null || exec heddle dap

# The editor shows nothing of stderr, so the reason goes in the reply to its first request.
reply='{"seq":1,"type":"response","request_seq":1,"command":"initialize","success":false,
"message":"Heddle has been moved or removed. Run \"heddle vscode\" again, and install the extension that it writes."}'
printf 'Content-Length: %d\r\n\r\n%s' ${#reply} "$reply"
while read -r _; do :; done
