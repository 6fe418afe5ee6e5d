from . import (
    certificate as certificate,
    crash as crash,
    exports as exports,
    figures as figures,
    report as report,
    stats as stats,
    status as status,
)
