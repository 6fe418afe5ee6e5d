from .batches import (
    BatchImported as BatchImported,
    BatchPurpose as BatchPurpose,
    BatchTarget as BatchTarget,
    RequestsWritten as RequestsWritten,
    import_batch as import_batch,
    model_in as model_in,
    write_batch as write_batch,
)
from .calls import PaidWork as PaidWork, run_calls as run_calls, stream_calls as stream_calls
from .endpoints import (
    ModelOptions as ModelOptions,
    amount_in as amount_in,
    endpoint_from as endpoint_from,
    last_model as last_model,
    list_models as list_models,
    model_from as model_from,
    read_prompt as read_prompt,
    remember_model as remember_model,
    try_model as try_model,
)
from .run import (
    CostEstimate as CostEstimate,
    Run as Run,
    cached_answer as cached_answer,
    cached_call_id as cached_call_id,
    estimate_cost as estimate_cost,
    require_price as require_price,
    stop_key as stop_key,
)
