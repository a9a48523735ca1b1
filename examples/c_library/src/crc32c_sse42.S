/* uint32_t crc32c_sse42(uint32_t crc, const void* data, size_t size), for x86-64 ELF systems. */
#include <cet.h>

        .text
        .globl  crc32c_sse42
        .hidden crc32c_sse42
        .type   crc32c_sse42, @function
crc32c_sse42:
        _CET_ENDBR
        movl    %edi, %eax
        notl    %eax
        jmp     2f
1:      crc32q  (%rsi), %rax
        addq    $8, %rsi
2:      subq    $8, %rdx
        jae     1b
        addq    $8, %rdx
        jz      4f
3:      crc32b  (%rsi), %eax
        incq    %rsi
        decq    %rdx
        jnz     3b
4:      notl    %eax
        ret
        .size   crc32c_sse42, . - crc32c_sse42

        .section .note.GNU-stack, "", @progbits
