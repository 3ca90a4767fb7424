abiparity_add_part(USES audit/code)
