"""The gate: every endpoint is planned, decided by policy, approved where needed, then run."""
