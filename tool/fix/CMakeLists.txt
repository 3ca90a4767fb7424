abiparity_add_part(USES check compare gen input lex model read report/words support)
