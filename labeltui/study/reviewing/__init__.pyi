from .copies import Merged as Merged, hand_out as hand_out, merge_copy as merge_copy
from .make_up import (
    MakeUp as MakeUp,
    Part as Part,
    PartKind as PartKind,
    make_up_of as make_up_of,
    siblings_by_likeness as siblings_by_likeness,
)
from .ratings import RatingsImported as RatingsImported, import_ratings as import_ratings
from .reviewers import (
    ReviewerProgress as ReviewerProgress,
    list_reviewers as list_reviewers,
    parse_attributes as parse_attributes,
    reviewer_progress as reviewer_progress,
    set_attributes as set_attributes,
)
from .scope import (
    Queue as Queue,
    ReviewScope as ReviewScope,
    compare_queue as compare_queue,
    compared_by as compared_by,
)
from .settle import (
    Dispute as Dispute,
    comments_on as comments_on,
    disputes as disputes,
    final_answer as final_answer,
    settle_dispute as settle_dispute,
)
from .sitting import (
    GridCell as GridCell,
    Sitting as Sitting,
    Way as Way,
    chose_random as chose_random,
)
from .spot_check import (
    MOST_SIDE_BY_SIDE as MOST_SIDE_BY_SIDE,
    SpotDeck as SpotDeck,
    SpotQuestion as SpotQuestion,
    SpotSitting as SpotSitting,
    spot_deck as spot_deck,
    spot_levels as spot_levels,
)
