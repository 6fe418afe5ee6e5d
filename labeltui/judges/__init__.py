"""The kinds of judge behind one protocol, and the client for LLM endpoints."""
