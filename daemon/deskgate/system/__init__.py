"""Everything in the service that differs between Linux, macOS and Windows."""
