"""Claims about a judge, and the rules for which reviews may be used to test them.

schema      What is compared: one criterion, fatal flags, the set of faults, the score or stars.
trial       One attempt at a claim. Its judges, rubric, labels and verdicts are fixed at its start.
population  The clusters that a trial samples, in the study's random order.
draw        One of those that reviewers have reached in that order, answered or not.
round       A set time at which a trial reads its draws. Some kinds read after every draw instead.
look        One use of the data by a test. Each look takes a smaller part of the allowed error, δ.
account     The tests that share one δ, and so one count of looks.
tier        A judge's place in a cascade, from 0. Each passes its doubtful clusters to the next.
silent      Of a judge that never objects, to which every result is compared.
"""
