from .relabel import (
    Recipe as Recipe,
    Relabelled as Relabelled,
    last_recipe as last_recipe,
    plan_relabel as plan_relabel,
    remember_recipe as remember_recipe,
)
