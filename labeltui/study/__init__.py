"""What a user does with a study, one package for each activity. It returns data, not sentences.

Other code uses an activity only through its front door: the names in its `__init__.pyi`. The
module behind a name is loaded on first use, so importing an activity is always quick.
"""
