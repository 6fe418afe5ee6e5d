"""Machine raters: the built-in judge, and LLMs behind OpenAI-compatible endpoints."""
