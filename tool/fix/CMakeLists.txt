abiparity_add_part(USES check compare drift gen input lex model model/facts read report/words support)
