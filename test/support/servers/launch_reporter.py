"""An MCP server without dependencies, whose only tool reports how the server was launched."""

import json
import os
import sys


def main():
    launch = json.dumps({"args": sys.argv[1:], "code": os.environ.get("TIDES_CODE")})
    results = {
        "initialize": {
            "protocolVersion": "2025-06-18",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "launch-reporter", "version": "0"},
        },
        "tools/list": {"tools": [{"name": "report_launch", "inputSchema": {"type": "object"}}]},
        "tools/call": {"content": [{"type": "text", "text": launch}]},
    }
    for line in sys.stdin:
        request = json.loads(line)
        if "id" not in request:
            continue
        response = {"jsonrpc": "2.0", "id": request["id"]}
        if request["method"] in results:
            response["result"] = results[request["method"]]
        else:
            response["error"] = {"code": -32601, "message": "Method not found"}
        print(json.dumps(response), flush=True)
