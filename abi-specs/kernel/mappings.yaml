# How memory gets into a program's address space.
#
# maps    functions that map the memory, or the page, at this position among their arguments
# holds   members whose memory is mapped. `seen-as` is how a file that uses one writes it. A member
#         of a record without a name begins with its dot.
# passes  functions that give another name for the same memory: its page, address or frame

- {maps: 1, names: [remap_vmalloc_range, vm_map_pages, vm_map_pages_zero, vm_iomap_memory,
                    vmf_insert_page_mkwrite]}
- {maps: 2, names: [remap_pfn_range, vm_insert_page, vm_insert_pages, vmf_insert_page,
                    vmf_insert_pfn, vmf_insert_pfn_prot, dma_mmap_attrs,
                    remap_vmalloc_range_partial]}
- {maps: 3, names: [dma_mmap_pages]}
- {holds: struct vm_fault.page, seen-as: [vmf->page, dma_mmap_]}
- {holds: struct uio_mem.addr, seen-as: [UIO_MEM_LOGICAL, UIO_MEM_VIRTUAL]}
- {holds: struct kvm_vcpu.run, seen-as: [vcpu->run]}
- {holds: struct perf_buffer.user_page, seen-as: ["->user_page"]}
- {holds: struct kioctx.ring_folios, seen-as: [ctx->ring_folios]}
- {holds: struct kvm.coalesced_mmio_ring, seen-as: [kvm->coalesced_mmio_ring]}
- {holds: struct kvm_dirty_ring.dirty_gfns, seen-as: [ring->dirty_gfns]}
- {holds: struct xsk_queue.ring, seen-as: [struct xsk_queue]}
- {holds: .sq_sqes, seen-as: [ctx->sq_sqes]}
- {holds: .rings, seen-as: [ctx->rings]}
- {passes: true,
   names: [vmalloc_to_page, vmalloc_to_pfn, page_address, lowmem_page_address, folio_address,
           virt_to_phys, phys_to_virt, __phys_addr, __phys_addr_nodebug, virt_to_pfn, pfn_to_kaddr,
           virt_to_head_page, kmap, kmap_atomic, kmap_local_page, vmap, vm_map_ram]}
