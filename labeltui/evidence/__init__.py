"""A cluster's topics, and which of its arguments a rater is shown."""
