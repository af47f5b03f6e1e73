"""Reading files as text, documents, images or bytes."""
