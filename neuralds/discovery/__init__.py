"""Learning on a specification: choosing one of the edits that it allows, for every window."""
