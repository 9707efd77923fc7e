PRAGMA page_size = 512;
CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT);
INSERT INTO StringIds VALUES (1, 'void scale<(int)4>(float *)'), (2, 'cudaLaunchKernel_v7000'), (3, 'cudaMemcpy_v3020'),
    (4, 'forward'), (5, 'HF_TOKEN=planted-token');
CREATE TABLE META_DATA_CAPTURE (name, value);
INSERT INTO META_DATA_CAPTURE VALUES ('PROCESS_0:ARGUMENT_0', '--token=planted-token');
CREATE TABLE DIAGNOSTIC_EVENT (severity, text);
INSERT INTO DIAGNOSTIC_EVENT VALUES (2, 'CUDA did not start: HF_TOKEN=planted-token');
CREATE TABLE TARGET_INFO_GPU (id, cuDevice, name, computeMajor, computeMinor);
INSERT INTO TARGET_INFO_GPU VALUES (0, 1, 'Constructed GPU', 8, 0), (1, 0, 'Another GPU', 7, 5);
CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, "end", deviceId, streamId, correlationId, globalPid, demangledName,
    gridX, gridY, gridZ, blockX, blockY, blockZ);
INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (1200000, 1500000, 1, 7, 2, 16777216, 1, 64, 1, 1, 128, 1, 1);
CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY (start, "end", deviceId, streamId, correlationId, globalPid, bytes, copyKind,
    srcKind, dstKind);
INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (1000000, 1100000, 1, 7, 1, 16777216, 1000000, 1, 0, 2);
CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, "end", globalTid, correlationId, nameId);
INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (990000, 1101000, 16777217, 1, 3), (1190000, 1195000, 16777217, 2, 2);
CREATE TABLE NVTX_EVENTS (start, "end", globalTid, text, textId);
INSERT INTO NVTX_EVENTS VALUES (1150000, 1199000, 16777217, NULL, 4), (1150000, NULL, 16777217, 'a mark', NULL),
    (1180000, 1198000, 16777217, 'aten::mm, seq = 3, op_id = 9, sizes = [[100, 200], [200, 300]]', NULL);
