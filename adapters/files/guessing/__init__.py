"""What a table does not declare: its separator, its header and its column of weights."""
