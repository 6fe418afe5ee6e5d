"""Review the labels of comment clusters, and the LLM judges that check them."""
