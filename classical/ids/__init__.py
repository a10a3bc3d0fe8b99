"""Users' ids, and the numbers that stand for them."""
