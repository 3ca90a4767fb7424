abiparity_add_part(USES compare drift input model model/facts support)
