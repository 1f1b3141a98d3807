"""HTML as the compact text that a person would see."""

from .page import html_to_text

__all__ = ["html_to_text"]
