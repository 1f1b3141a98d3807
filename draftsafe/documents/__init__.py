"""Text out of documents, drawn in a worker process so that a bad file costs one warning."""

from .reader import DocumentReader, Extracted

__all__ = ["DocumentReader", "Extracted"]
