; Constructed: row_sum.hip in gfx942 assembly, as a compiler would write it with -S -g.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
	.text
	.file	1 "row_sum.hip"
	.globl	row_sum
	.p2align	8
	.type	row_sum,@function
row_sum:
	.loc	1 2 0
	s_load_dwordx4 s[4:7], s[0:1], 0x0
	s_load_dword s2, s[0:1], 0x10
	v_lshlrev_b32_e32 v0, 2, v0
	.loc	1 3 0
	v_mov_b32_e32 v1, 0
	.loc	1 4 0
	s_waitcnt lgkmcnt(0)
.LBB0_1:
	.loc	1 5 0
	global_load_dword v2, v0, s[4:5]
	.loc	1 4 0
	s_add_u32 s4, s4, 0x100
	s_addc_u32 s5, s5, 0
	s_add_i32 s2, s2, -1
	s_cmp_gt_i32 s2, 0
	.loc	1 6 0
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v1, v1, v2
	.loc	1 4 0
	s_cbranch_scc1 .LBB0_1
	.loc	1 8 0
	global_store_dword v0, v1, s[6:7]
	.loc	1 9 0
	s_endpgm
