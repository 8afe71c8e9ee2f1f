"""The apple model. It alone may learn from apple-atldsd, which is non-commercial."""
