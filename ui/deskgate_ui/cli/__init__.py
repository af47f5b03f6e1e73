"""The `deskgate` command. Each module imports the heavy parts only when they are used."""
