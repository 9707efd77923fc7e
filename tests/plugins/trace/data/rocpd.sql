PRAGMA page_size = 512;
CREATE TABLE rocpd_metadata (tag, value);
CREATE TABLE rocpd_info_process (pid, environment);
INSERT INTO rocpd_info_process VALUES (9, '{"HF_TOKEN": "planted-token"}');
CREATE TABLE rocpd_info_agent (absolute_index, type, product_name, name);
INSERT INTO rocpd_info_agent VALUES (0, 'CPU', 'A CPU', 'cpu'), (1, 'GPU', 'Constructed GPU', 'gfx942');
CREATE TABLE kernels (start, "end", pid, stack_id, corr_id, name, agent_abs_index, stream_id, queue_id, grid_x, grid_y,
    grid_z, workgroup_x, workgroup_y, workgroup_z);
INSERT INTO kernels VALUES (1200000, 1500000, 9, 2, 0, 'void scale<4>(float*)', 1, 1, 1, 8192, 1, 1, 128, 1, 1);
CREATE TABLE memory_copies (start, "end", pid, stack_id, name, src_agent_abs_index, dst_agent_abs_index, size);
INSERT INTO memory_copies VALUES (1000000, 1100000, 9, 1, 'MEMORY_COPY_HOST_TO_DEVICE', 0, 1, 1000000);
CREATE TABLE regions (start, "end", pid, tid, stack_id, name, category, extdata);
INSERT INTO regions VALUES (990000, 1101000, 9, 9, 1, 'hipMemcpy', 'HIP_RUNTIME_API_EXT', '{}'),
    (1190000, 1195000, 9, 9, 2, 'hipLaunchKernel', 'HIP_RUNTIME_API_EXT', '{}'),
    (1150000, 1199000, 9, 9, 3, 'roctxThreadRangeA', 'MARKER_CORE_RANGE_API', '{"message": "forward"}');
