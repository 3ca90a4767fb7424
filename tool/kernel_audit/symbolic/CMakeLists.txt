abiparity_add_part(USES kernel_audit/ir LINKS ${ABIPARITY_CADICAL})
target_include_directories(abiparity_kernel_audit_symbolic SYSTEM PRIVATE ${ABIPARITY_CADICAL_HEADERS})
