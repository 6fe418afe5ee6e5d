from .acceptance import verdict_states as verdict_states
from .certify import (
    contract_results as contract_results,
    countdown as countdown,
    examine as examine,
    passed_on as passed_on,
    price_of_change as price_of_change,
    price_of_contract as price_of_contract,
    start_tests as start_tests,
)
from .contracts import (
    checked_contract as checked_contract,
    contracts_of as contracts_of,
    covered_arms as covered_arms,
    delete_contract as delete_contract,
    import_contracts as import_contracts,
    judge_names as judge_names,
    save_contract as save_contract,
    schemas_of as schemas_of,
)
from .queue import certify_queue as certify_queue
