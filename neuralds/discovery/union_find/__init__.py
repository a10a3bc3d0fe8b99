"""What discovery knows about union-finds."""
