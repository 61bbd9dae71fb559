# The functions that the runtime exports, as jumps to the one copy that a process uses.
# `src/single_copy.rs` says how. build.rs defines VERSION, and appends a `forward` for each function.

        .section .note.GNU-stack, "", @progbits

        .section .note.kernc, "a", @note
        .balign 4
.Lnote: .long 6, 4, VERSION
        .ascii "kernc\0\0\0"
        .long .Lchoice - .

        .data
        .balign 8
.Lchoice:
        .quad .Ltable

        .section .data.rel.ro, "aw"
        .balign 8
.Ltable:

        .section .init_array.00000, "aw", @init_array
        .balign 8
        .quad .Lconstructor

        .text
        .hidden kernc_choose_copy
.Lconstructor:
        lea .Lnote(%rip), %rdi
        jmp kernc_choose_copy

        .macro forward name, index
        .section .data.rel.ro
        .hidden \name\().own
        .quad \name\().own
        .text
        .globl \name
        .type \name, @function
\name:  .cfi_startproc
        mov .Lchoice(%rip), %r11
        jmp *8 * \index(%r11)
        .cfi_endproc
        .size \name, . - \name
        .endm

