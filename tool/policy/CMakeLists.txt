abiparity_add_part(USES abi lex model model/facts support)
