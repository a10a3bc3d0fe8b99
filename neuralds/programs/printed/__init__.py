"""The shipped models' programs. `python -m neuralds.programs` prints them."""
