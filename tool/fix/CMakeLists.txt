abiparity_add_part(USES check compare gen input lex model model/facts read report/words support)
