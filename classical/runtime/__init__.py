"""What every structure runs on: its elements, its storage and its engine."""
