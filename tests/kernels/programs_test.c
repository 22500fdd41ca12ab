/* The real compilers must accept generated source. Nothing here runs it. */
#include "hip/compile/generate.h"
#include "hip/store/store.h"
#include "tests/unit/support/support.h"

static const char *const ARCHS[] = {"gfx90a", "gfx1030", "sm_90"};

enum {
    SIDE = 24
};

static program *compile_expressions(const ring *numbers, const char *const *lines) {
    text sources[16];
    size_t count = 0;
    for (; lines[count] != NULL; count++) {
        sources[count] = text_of(lines[count]);
    }
    const expr_scope scope = {
        .use = PROGRAM_MAP, .numbers = numbers, .resolve = resolve_coordinate};
    program *code = NULL;
    shf_error error;
    ck_assert_msg(program_compile(&code, sources, count, &scope, NULL, &error), "%s",
                  error.message);
    return code;
}

static program *compile_matrix(const ring *numbers) {
    static size_t starts[SIDE + 1];
    static uint32_t columns[SIDE * SIDE];
    static number coefficients[SIDE * SIDE];
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        columns[i] = i % SIDE;
        coefficients[i] = number_decimal((int64_t)i + 2, 0);
        starts[i / SIDE + 1] = i + 1;
    }
    const affine_map map = {SIDE, starts, columns, coefficients, NULL};
    program *code = NULL;
    shf_error error;
    ck_assert_msg(program_from_matrix(&code, &map, numbers, &error), "%s", error.message);
    return code;
}

static void assert_compiles(const compiler *tool, const char *arch, program *code) {
    module_source source = {0};
    kernel_entry built = {0};
    shf_error error;
    ck_assert(generate_takes(code));
    ck_assert_msg(module_source_of_program(&source, code, &error) &&
                      build_entry(tool, arch, &source, &built, &error),
                  "%s", error.message);
    text object = built.fields[ENTRY_OBJECT];
    ck_assert_ptr_nonnull(
        memmem(object.bytes, object.length, PROGRAM_KERNEL, strlen(PROGRAM_KERNEL)));
    entry_clear(&built);
    module_source_clear(&source);
    program_destroy(code);
}

START_TEST(generated_programs_compile) {
    static const char *const OVER_Z[] = {
        "x0 * x1 + x2 - 7", "x0 / x1 + x0 % x2", "min(abs(x0), max(x1, -x2)) ^ 3",
        "if(x0 < x1 and not x2 = 0 or x1 in (1, 2), floor(x0), x1 ^ x2)", NULL};
    static const char *const MODULAR[] = {"x0 * x1 - x2", "x0 / x1 + x2 ^ 5", NULL};
    platform vendor = PLATFORM_ROCM;
    compiler tool;
    ring integers = {0};
    ring residues = {0};
    shf_error error;
    ck_assert(platform_of_arch(ARCHS[_i], &vendor, &error));
    ck_assert_msg(compiler_find(&tool, vendor, &error), "%s", error.message);
    ck_assert(ring_parse(&integers, text_of("Z"), &error));
    ck_assert(ring_parse(&residues, text_of("Z/2305843009213693951"), &error));
    assert_compiles(&tool, ARCHS[_i], compile_expressions(&integers, OVER_Z));
    assert_compiles(&tool, ARCHS[_i], compile_expressions(&residues, MODULAR));
    assert_compiles(&tool, ARCHS[_i], compile_matrix(&residues));
    ring_clear(&integers);
    ring_clear(&residues);
}
END_TEST

void add_tests(TCase *tests) {
    compiler nvcc;
    shf_error error;
    int arch_count = compiler_find(&nvcc, PLATFORM_CUDA, &error) ? 3 : 2;
    tcase_add_loop_test(tests, generated_programs_compile, 0, arch_count);
}
