abiparity_add_part(USES abi audit input LINKS clangAST clangLex)
