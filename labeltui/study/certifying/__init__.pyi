from .contracts import (
    contracts_of as contracts_of,
    covered_arms as covered_arms,
    delete_contract as delete_contract,
    has_fit_contract as has_fit_contract,
    judge_names as judge_names,
    save_contract as save_contract,
    schemas_of as schemas_of,
)
from .costs import (
    ChangeCost as ChangeCost,
    ContractCost as ContractCost,
    cost_of_change as cost_of_change,
    cost_of_contract as cost_of_contract,
)
from .importing import (
    ContractsImported as ContractsImported,
    checked_contract as checked_contract,
    import_contracts as import_contracts,
)
from .queue import certify_queue as certify_queue, spot_check_team as spot_check_team
from .testing import (
    VerdictStates as VerdictStates,
    contract_results as contract_results,
    passed_on as passed_on,
    recorded_tests as recorded_tests,
    run_due_tests as run_due_tests,
    start_tests as start_tests,
)
