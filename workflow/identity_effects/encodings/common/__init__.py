"""What encodings share."""
