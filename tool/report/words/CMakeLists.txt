abiparity_add_part(RULES USES mirror abi model model/facts support)
