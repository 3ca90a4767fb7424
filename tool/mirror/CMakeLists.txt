abiparity_add_part(USES compare input model model/facts support)
