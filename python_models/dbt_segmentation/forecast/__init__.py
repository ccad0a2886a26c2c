"""Who will buy again, how often and for how much. Plain arrays in, plain arrays out."""
