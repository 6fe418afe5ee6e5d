"""A study's contracts: editing them, testing them, and what follows from a pass."""
