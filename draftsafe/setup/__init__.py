"""`draftsafe setup` makes the links from an MCP client to the mail, and `doctor` checks them."""
