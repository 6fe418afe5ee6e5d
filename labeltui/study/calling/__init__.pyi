from .calls import Run as Run, require_price as require_price, run_calls as run_calls
from .endpoints import (
    amount_in as amount_in,
    endpoint_from as endpoint_from,
    key_words as key_words,
    last_model as last_model,
    list_models as list_models,
    model_from as model_from,
    read_prompt as read_prompt,
    remember_model as remember_model,
    try_model as try_model,
)
from .jobs import (
    CallJob as CallJob,
    CostEstimate as CostEstimate,
    estimate_cost as estimate_cost,
    shrinking as shrinking,
    stop_key as stop_key,
)
