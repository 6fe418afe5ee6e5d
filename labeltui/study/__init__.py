"""What a user does with a study. The command line and the app both call these functions."""
