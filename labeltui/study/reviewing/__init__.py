"""People's work: a sitting at the queue, reviewers, their copies and their disagreements."""
