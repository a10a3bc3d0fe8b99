"""The formats that are not tables of text, one module each."""
