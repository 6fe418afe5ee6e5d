"""What the arguments of a cluster speak of, and which of them a rater is shown."""
