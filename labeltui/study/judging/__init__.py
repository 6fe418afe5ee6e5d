"""Running judges, and testing and improving them."""
