abiparity_add_part(USES input model read/debug read/headers read/snapshot support)
