"""The hand-written inner loops. They check nothing."""
