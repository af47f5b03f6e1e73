"""Processes on this machine, and commands that an agent runs."""
