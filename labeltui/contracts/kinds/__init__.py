"""One module for each kind of contract. `selective_risk` has one more for each method."""
