abiparity_add_part(USES abi input model support)
