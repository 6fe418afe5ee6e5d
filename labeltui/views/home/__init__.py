"""What a study is for, and how far its user has come."""
