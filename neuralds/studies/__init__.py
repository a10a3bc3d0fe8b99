"""How much of a rule a model gets right from a few traces, counted over all of its windows."""
