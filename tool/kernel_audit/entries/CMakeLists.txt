abiparity_add_part(USES abi input kernel_audit/ir kernel_audit/symbolic model read)
