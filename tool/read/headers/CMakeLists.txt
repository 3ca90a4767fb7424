abiparity_add_part(USES input lex model support LINKS Boost::headers clangFrontend clangParse clangSema)
