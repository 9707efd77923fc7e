// Constructed.
sum:
.L1:	ldr s1, [x0], #4
	.loc 1 2 3
	fadd s0, s0, s1 // add
	cbnz x0, .L1
	ret
