# A dot product of floats, 32 to an iteration: %rdi and %rsi point at the vectors, and %rdx is their size in bytes.
# Each product has an accumulator of its own; the four are added up after the loop.
.Lloop:
# LLVM-MCA-BEGIN dot
	vmovups	(%rdi,%rax), %ymm4
	vmovups	32(%rdi,%rax), %ymm5
	vmovups	64(%rdi,%rax), %ymm6
	vmovups	96(%rdi,%rax), %ymm7
	vfmadd231ps	(%rsi,%rax), %ymm4, %ymm0
	vfmadd231ps	32(%rsi,%rax), %ymm5, %ymm1
	vfmadd231ps	64(%rsi,%rax), %ymm6, %ymm2
	vfmadd231ps	96(%rsi,%rax), %ymm7, %ymm3
	subq	$-128, %rax
	cmpq	%rdx, %rax
	jb	.Lloop
# LLVM-MCA-END
