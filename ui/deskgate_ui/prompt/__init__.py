"""The prompt, in which the person allows or denies a call."""
