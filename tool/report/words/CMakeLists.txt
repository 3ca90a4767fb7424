abiparity_add_part(RULES USES abi model model/facts support)
