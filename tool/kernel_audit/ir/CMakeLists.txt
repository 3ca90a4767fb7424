abiparity_add_part(USES abi input source_parser LINKS clangAST clangLex)
