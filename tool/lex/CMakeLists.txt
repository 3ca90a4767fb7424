abiparity_add_part(USES support LINKS clangLex)
