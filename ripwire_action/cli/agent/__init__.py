"""What the `mcp` verb serves to coding agents."""
