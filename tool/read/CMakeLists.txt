abiparity_add_part(USES input model read/headers read/snapshot support)
