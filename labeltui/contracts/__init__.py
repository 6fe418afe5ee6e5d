"""Claims about a judge, and the rules for which reviews may be used to test them."""
