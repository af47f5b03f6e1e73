"""The /clipboard endpoints."""
