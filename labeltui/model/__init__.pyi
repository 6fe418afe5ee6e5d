from . import (
    activity as activity,
    call as call,
    change as change,
    contract as contract,
    filing as filing,
    preference as preference,
    rater as rater,
    remark as remark,
    score as score,
    source as source,
    verdict as verdict,
)
