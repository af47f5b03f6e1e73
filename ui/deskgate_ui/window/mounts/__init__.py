"""The Mounts page, which has the plugins too."""
