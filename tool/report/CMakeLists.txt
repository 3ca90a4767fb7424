abiparity_add_part(USES abi model model/facts report/words support)
target_compile_definitions(abiparity_report PRIVATE ABIPARITY_VERSION="${PROJECT_VERSION}")
