"""The /desktop endpoints, and what the clipboard shares with them."""
