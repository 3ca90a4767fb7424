abiparity_add_part(USES input model read/headers support
                   LINKS Boost::headers LLVMDebugInfoBTF LLVMDebugInfoDWARF LLVMObject)
