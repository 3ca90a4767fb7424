abiparity_add_part(USES abi model support LINKS clangDriver clangTooling)
