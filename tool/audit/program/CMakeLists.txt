abiparity_add_part(USES model model/facts support LINKS clangAnalysis clangAST clangLex)
