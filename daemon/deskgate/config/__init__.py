"""config.toml: its model, and how it is loaded, edited and watched."""
