# /// script
# requires-python = ">=3.10"
# dependencies = ["mcp>=1.28,<2"]
# ///
"""A server on the Python SDK. Run it with `uv run word_tools.py`."""

from mcp.server.fastmcp import FastMCP

server = FastMCP("word-tools")


@server.tool()
def reverse_text(text: str) -> str:
    """Write a text backwards."""
    return text[::-1]


server.run()
