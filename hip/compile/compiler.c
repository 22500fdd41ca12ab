#include "hip/compile/compiler.h"

#include "core/base/wire.h"
#include "hip/compile/temp_folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define SOURCE_FILE "kernels.hip"
#define OBJECT_FILE "kernels.co"

enum {
    DEFAULT_SECONDS = 120,
    MOST_SECONDS = 86400,
    VERSION_TEXT_LIMIT = 1 << 16,
    MOST_FLAGS = 8,
    ARCH_FLAG_SIZE = 48
};

typedef struct toolchain {
    platform vendor;
    const char *program;
    const char *variable; /* names the program */
    const char *root_variable;
    const char *usual_root;
    const char *arch_flag;
    const char *any_arch; /* with none, hipcc --version looks for a GPU */
    const char *version_word;
    /*
     * The filters' error bounds need each operation rounded by itself, whatever flags the
     * environment adds. nvcc's fast mathematics leaves doubles alone.
     */
    const char *flags[MOST_FLAGS];
} toolchain;

/* Of a platform's toolchains, the first that is found serves. */
static const toolchain TOOLCHAINS[] = {
    {.vendor = PLATFORM_ROCM,
     .program = "hipcc",
     .variable = "SHEAFCHECK_HIPCC",
     .root_variable = "ROCM_PATH",
     .usual_root = ROCM_USUAL_ROOT,
     .arch_flag = "--offload-arch=",
     .any_arch = "gfx90a",
     .version_word = "HIP version",
     .flags = {"--genco", "-O3", "-std=c++17", "-fno-fast-math", "-ffp-contract=off"}},
    {.vendor = PLATFORM_ROCM,
     .program = "amdclang++",
     .variable = "SHEAFCHECK_HIPCC",
     .root_variable = "ROCM_PATH",
     .usual_root = ROCM_USUAL_ROOT,
     .arch_flag = "--offload-arch=",
     .any_arch = "gfx90a",
     .version_word = "clang version",
     .flags = {"-xhip", "--cuda-device-only", "-O3", "-std=c++17", "-fno-fast-math",
               "-ffp-contract=off"}},
    {.vendor = PLATFORM_CUDA,
     .program = "nvcc",
     .variable = "SHEAFCHECK_NVCC",
     .root_variable = "CUDA_PATH",
     .usual_root = "/usr/local/cuda",
     .arch_flag = "-arch=",
     .any_arch = "sm_75",
     .version_word = "Cuda compilation tools",
     .flags = {"-x", "cu", "--cubin", "-O3", "-std=c++17", "--fmad=false"}},
};

/* The environment variables that can change what a compiler makes. */
static const char *const STEERING[] = {
    "CCC_OVERRIDE_OPTIONS",
    "CPATH",
    "CPLUS_INCLUDE_PATH",
    "CUDA_PATH",
    "DEVICE_LIB_PATH",
    "HCC_AMDGPU_TARGET",
    "HIPCC_COMPILE_FLAGS_APPEND",
    "HIPCC_LINK_FLAGS_APPEND",
    "HIP_CLANG_PATH",
    "HIP_COMPILER",
    "HIP_DEVICE_LIB_PATH",
    "HIP_PATH",
    "HIP_ROCCLR_HOME",
    "HIP_RUNTIME",
    "NVCC_APPEND_FLAGS",
    "NVCC_CCBIN",
    "NVCC_PREPEND_FLAGS",
    "PTXAS_FLAGS",
    "ROCM_PATH",
};

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value != NULL ? value : "";
}

static bool is_made_of(const char *string, const char *characters, size_t least, size_t most) {
    size_t length = strlen(string);
    return length >= least && length <= most && strspn(string, characters) == length;
}

bool platform_of_arch(const char *arch, platform *vendor, shf_error *error) {
    static const char DIGITS[] = "0123456789abcdef";
    bool rocm = text_starts_with(text_of(arch), "gfx");
    bool cuda = text_starts_with(text_of(arch), "sm_");
    if (!(rocm || cuda) || !is_made_of(arch + strlen("gfx"), DIGITS, rocm ? 3 : 2, 4)) {
        return fail_input(error, NOWHERE,
                          "unknown architecture \"%.*s\"; write one like gfx90a or sm_90",
                          TEXT_ARG(text_of(arch)));
    }
    *vendor = rocm ? PLATFORM_ROCM : PLATFORM_CUDA;
    return true;
}

/* The path is made absolute, for the compiler runs elsewhere. Links stay: a name may matter. */
static bool try_path(compiler *tool, text folder, const char *below, const char *name) {
    char here[PATH_MAX] = "";
    const char *start = folder.length > 0 ? folder.bytes : name;
    bool relative = start[0] != '/';
    if (relative && getcwd(here, sizeof here) == NULL) {
        return false;
    }
    int length = snprintf(tool->path, sizeof tool->path, "%s%s%.*s%s%s", here, relative ? "/" : "",
                          (int)folder.length, folder.bytes, below, name);
    struct stat status;
    return length < (int)sizeof tool->path && stat(tool->path, &status) == 0 &&
           S_ISREG(status.st_mode) && access(tool->path, X_OK) == 0;
}

static bool try_root(compiler *tool, const char *root, const char *name) {
    return root[0] != '\0' && try_path(tool, text_of(root), "/bin/", name);
}

static bool search_path(compiler *tool, const char *name) {
    for (const char *rest = setting("PATH"); *rest != '\0';) {
        text folder = {rest, strcspn(rest, ":")};
        if (folder.length > 0 && try_path(tool, folder, "/", name)) {
            return true;
        }
        rest += folder.length + (rest[folder.length] == ':');
    }
    return false;
}

static bool locate_toolchain(compiler *tool, const toolchain *chain, const char *named) {
    if (named[0] != '\0') {
        /* A program of any other name is taken to be like the platform's first. */
        return strcmp(basename(tool->path), chain->program) == 0;
    }
    return try_root(tool, setting(chain->root_variable), chain->program) ||
           search_path(tool, chain->program) || try_root(tool, chain->usual_root, chain->program);
}

static bool locate(compiler *tool, shf_error *error) {
    const toolchain *const end = TOOLCHAINS + sizeof TOOLCHAINS / sizeof *TOOLCHAINS;
    const toolchain *first = TOOLCHAINS;
    while (first->vendor != tool->vendor) {
        first++;
    }
    const char *named = setting(first->variable);
    bool bare = strchr(named, '/') == NULL;
    if (named[0] != '\0' &&
        !(bare ? search_path(tool, named) : try_path(tool, text_of(""), "", named))) {
        return fail_run(error, "no compiler: %s names \"%s\", which is not a program",
                        first->variable, named);
    }
    for (const toolchain *chain = first; chain < end && chain->vendor == tool->vendor; chain++) {
        if (locate_toolchain(tool, chain, named)) {
            tool->chain = chain;
            return true;
        }
    }
    tool->chain = first;
    return named[0] != '\0' ||
           fail_run(error, "no compiler: %s is not under %s or on PATH; install it or set %s",
                    first->program, first->root_variable, first->variable);
}

static bool read_time_limit(compiler *tool, shf_error *error) {
    const char *given = setting("SHEAFCHECK_COMPILE_SECONDS");
    char *end = NULL;
    long seconds = strtol(given, &end, 10);
    if (given[0] == '\0') {
        seconds = DEFAULT_SECONDS;
    } else if (*end != '\0' || seconds < 1 || seconds > MOST_SECONDS) {
        return fail_input(error, NOWHERE,
                          "SHEAFCHECK_COMPILE_SECONDS is \"%s\"; set a whole number from 1 to %d",
                          given, MOST_SECONDS);
    }
    tool->seconds = (unsigned)seconds;
    return true;
}

static void write_arch_flag(const compiler *tool, const char *arch, char flag[ARCH_FLAG_SIZE]) {
    snprintf(flag, ARCH_FLAG_SIZE, "%s%s", tool->chain->arch_flag, arch);
}

static bool ask_version(compiler *tool, buffer *said, shf_error *error) {
    const toolchain *chain = tool->chain;
    char arch_flag[ARCH_FLAG_SIZE];
    write_arch_flag(tool, chain->any_arch, arch_flag);
    const char *const arguments[] = {tool->path, "--version", arch_flag, NULL};
    temp_folder scratch;
    if (!temp_folder_open(&scratch, error)) {
        return false;
    }
    bool ok = temp_folder_run(&scratch, arguments, tool->seconds, error) &&
              temp_folder_read(&scratch, COMPILER_OUTPUT, VERSION_TEXT_LIMIT, said, error);
    temp_folder_close(&scratch);
    const char *whole = buffer_string(said);
    const char *line = strstr(whole, chain->version_word);
    line = line != NULL ? line : whole;
    snprintf(tool->version, sizeof tool->version, "%.*s", (int)strcspn(line, "\n"), line);
    return ok;
}

static bool identify(compiler *tool, shf_error *error) {
    buffer identity = {0};
    digest file;
    bool ok =
        ask_version(tool, &identity, error) && digest_of_file(tool->path, tool->path, &file, error);
    if (ok) {
        wire_put_text(&identity, text_of(file.hex));
        for (size_t i = 0; i < sizeof STEERING / sizeof *STEERING; i++) {
            wire_put_text(&identity, text_of(setting(STEERING[i])));
        }
        ok = buffer_check(&identity, error) &&
             digest_of(buffer_text(&identity), &tool->fingerprint, error);
    }
    buffer_clear(&identity);
    return ok;
}

bool compiler_find(compiler *tool, platform vendor, shf_error *error) {
    *tool = (compiler){.vendor = vendor};
    return read_time_limit(tool, error) && locate(tool, error) && identify(tool, error);
}

int compiler_cuda_release(const compiler *tool) {
    static const char MARK[] = "release ";
    const char *found = strstr(tool->version, MARK);
    if (tool->vendor != PLATFORM_CUDA || found == NULL) {
        return 0;
    }
    char *rest = NULL;
    long major = strtol(found + strlen(MARK), &rest, 10);
    return *rest == '.' ? (int)(1000 * major + 10 * strtol(rest + 1, NULL, 10)) : 0;
}

bool compiler_key(const compiler *tool, const char *arch, text source, digest *key,
                  shf_error *error) {
    buffer all = {0};
    wire_put_text(&all, text_of(tool->fingerprint.hex));
    wire_put_text(&all, text_of(arch));
    wire_put_text(&all, source);
    for (const char *const *flag = tool->chain->flags; *flag != NULL; flag++) {
        wire_put_text(&all, text_of(*flag));
    }
    bool ok = buffer_check(&all, error) && digest_of(buffer_text(&all), key, error);
    buffer_clear(&all);
    return ok;
}

/* A driver is not told an image's size. It knows ELF, and clang's plain and compressed bundles. */
static bool check_object(const compiler *tool, const char *arch, text object, shf_error *error) {
    bool bundle = text_starts_with(object, "__CLANG_OFFLOAD_BUNDLE__");
    bool known = bundle || text_starts_with(object, "CCOB") || text_starts_with(object, "\177ELF");
    /* hipcc drops some architectures without a word, and builds for its default. */
    if (bundle && memmem(object.bytes, object.length, arch, strlen(arch)) == NULL) {
        return fail_run(error, "the compiler %s cannot build for %s", tool->path, arch);
    }
    if (object.length > CODE_OBJECT_LIMIT) {
        return fail_run(error, "the compiler %s wrote more than %zu bytes", tool->path,
                        CODE_OBJECT_LIMIT);
    }
    return known || fail_run(error, "the compiler %s wrote no code object", tool->path);
}

bool compiler_run(const compiler *tool, const char *arch, text source, buffer *object,
                  shf_error *error) {
    char arch_flag[ARCH_FLAG_SIZE];
    write_arch_flag(tool, arch, arch_flag);
    const char *arguments[MOST_FLAGS + 5] = {tool->path};
    size_t count = 1;
    for (const char *const *flag = tool->chain->flags; *flag != NULL; flag++) {
        arguments[count++] = *flag;
    }
    arguments[count++] = arch_flag;
    arguments[count++] = SOURCE_FILE;
    arguments[count++] = "-o";
    arguments[count] = OBJECT_FILE;

    platform vendor = tool->vendor;
    temp_folder scratch;
    if (!platform_of_arch(arch, &vendor, error) || !temp_folder_open(&scratch, error)) {
        return false;
    }
    bool ok = temp_folder_write(&scratch, SOURCE_FILE, source, error) &&
              temp_folder_run(&scratch, arguments, tool->seconds, error) &&
              temp_folder_read(&scratch, OBJECT_FILE, CODE_OBJECT_LIMIT + 1, object, error);
    temp_folder_close(&scratch);
    return ok && check_object(tool, arch, buffer_text(object), error);
}
