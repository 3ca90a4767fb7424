abiparity_add_part(USES abi input kernel_audit/entries kernel_audit/ir kernel_audit/symbolic model
                        model/facts support
                   LINKS Boost::headers)
