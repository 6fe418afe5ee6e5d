"""One module for each kind of contract: a sample goes in, a status comes out."""
