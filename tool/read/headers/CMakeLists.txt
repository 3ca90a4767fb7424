abiparity_add_part(USES abi compare input lex model support LINKS Boost::headers clangFrontend clangParse clangSema)
