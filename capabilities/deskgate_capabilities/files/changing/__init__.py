"""Working out changes, and showing them before they are made."""
