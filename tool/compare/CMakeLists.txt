abiparity_add_part(USES model support)
