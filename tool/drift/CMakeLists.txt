abiparity_add_part(RULES USES check compare lex model model/facts)
