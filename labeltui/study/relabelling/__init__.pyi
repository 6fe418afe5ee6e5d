from .relabel import (
    Recipe as Recipe,
    Relabelling as Relabelling,
    last_recipe as last_recipe,
    remember_recipe as remember_recipe,
)
