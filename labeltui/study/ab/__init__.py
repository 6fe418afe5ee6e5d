"""A/B tests: blind pairs and star ratings."""
