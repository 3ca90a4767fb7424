abiparity_add_part(USES abi kernel_audit/verdict program_audit check compare drift fix gen input mend mirror model
                        model/facts policy probe read read/debug read/headers read/snapshot report report/words support)
