#!/bin/sh
# A server that starts quickly, has no tools, and orphans a child when its stdin closes.
sleep 600 </dev/null >/dev/null 2>&1 &
printf '%s\n%s\n' $$ $! >>"${STARTS_FILE:-/dev/null}"
read -r _
echo '{"jsonrpc":"2.0","id":0,"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"minimal","version":"0"}}}'
while read -r _; do :; done
