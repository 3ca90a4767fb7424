abiparity_add_part(USES abi check drift fix gen input model policy read read/snapshot report report/words support)
