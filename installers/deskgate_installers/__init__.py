"""Sets a machine up to run Deskgate."""
