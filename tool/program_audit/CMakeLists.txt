abiparity_add_part(USES source_parser input model model/facts support
                   LINKS Boost::headers clangAnalysis clangAST clangLex)
