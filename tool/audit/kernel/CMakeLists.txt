abiparity_add_part(USES abi audit/code audit/evaluate compare input model model/facts read support
                   LINKS Boost::headers)
