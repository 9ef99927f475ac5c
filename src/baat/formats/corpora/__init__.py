"""Text and tagged text: one module for each format."""
