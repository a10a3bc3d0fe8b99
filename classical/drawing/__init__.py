"""Pictures of small forests, as SVG."""
