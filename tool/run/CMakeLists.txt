abiparity_add_part(USES abi audit/kernel check drift fix gen input model model/facts policy read
                        read/snapshot report report/words support)
