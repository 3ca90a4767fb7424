abiparity_add_part(USES input lex model read/headers support
                   LINKS Boost::headers LLVMDebugInfoBTF LLVMDebugInfoDWARF LLVMObject)
