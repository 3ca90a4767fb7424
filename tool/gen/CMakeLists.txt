abiparity_add_part(USES abi compare input lex model read support)
