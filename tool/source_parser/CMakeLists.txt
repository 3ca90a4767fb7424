abiparity_add_part(USES input model support LINKS clangFrontend clangParse clangSema)
