"""The networkx backend. networkx imports `info` whenever it starts, so nothing loads here."""
