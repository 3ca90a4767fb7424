abiparity_add_part(USES audit input model model/facts support
                   LINKS Boost::headers clangAnalysis clangAST clangLex)
