abiparity_add_part(USES fix gen input kernel_audit/entries kernel_audit/verdict lex
                        model model/facts report/words support
                   LINKS Boost::headers)
