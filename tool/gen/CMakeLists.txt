abiparity_add_part(USES compare input lex model read support)
