abiparity_add_part(RULES USES compare lex model model/facts support)
