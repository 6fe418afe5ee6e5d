"""Paid calls to LLM endpoints, whatever they ask: estimates, the cache, retries and the cap."""
