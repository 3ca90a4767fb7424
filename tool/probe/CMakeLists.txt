abiparity_add_part(USES abi model report report/words support)
