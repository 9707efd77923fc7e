PRAGMA page_size = 512;
CREATE TABLE rocpd_info_agent(absolute_index, type, name, product_name, extdata);
INSERT INTO rocpd_info_agent VALUES (2, 'GPU', 'gfx942', 'MI300X', '{"cu_count": 304}');
CREATE TABLE counters_collection(dispatch_id, kernel_name, agent_abs_index, start, "end", grid_size, workgroup_size,
    lds_block_size, scratch_size, vgpr_count, accum_vgpr_count, sgpr_count, counter_name, value);
INSERT INTO counters_collection VALUES (1, 'add(float*, int)', 2, 1000, 91000, 4096, 256, 0, 0, 8, 0, 16, 'SQ_WAVES', 64);
