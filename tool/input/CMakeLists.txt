abiparity_add_part(USES abi model support LINKS clangAST clangDriver clangFrontend clangTooling)
