#include "core/base/digest.h"

#include "core/base/input_file.h"
#include "core/base/xxh3.h"

#include <openssl/evp.h>

const char *const DIGEST_NAMES[] = {"sha256", "xxh128", NULL};

static void xxh128_update(void *state, text bytes) {
    XXH3_128bits_update(state, bytes.bytes, bytes.length);
}

bool hasher_start(hasher *sum, digest_kind kind, instruction_set isa, shf_error *error) {
    *sum = (hasher){.kind = kind, .update = xxh128_update};
#ifdef __x86_64__
    if (isa_has_avx2(isa)) {
        sum->update = xxh128_update_avx2;
    }
#else
    (void)isa;
#endif
    if (kind == DIGEST_SHA256) {
        sum->state = EVP_MD_CTX_new();
        sum->failed = sum->state == NULL || EVP_DigestInit(sum->state, EVP_sha256()) != 1;
    } else {
        sum->state = XXH3_createState();
        sum->failed = sum->state == NULL || XXH3_128bits_reset(sum->state) != XXH_OK;
    }
    return !sum->failed || fail_run(error, "could not start a %s digest", DIGEST_NAMES[kind]);
}

void hasher_add(hasher *sum, text bytes) {
    if (sum->kind == DIGEST_SHA256) {
        sum->failed |= EVP_DigestUpdate(sum->state, bytes.bytes, bytes.length) != 1;
    } else {
        sum->update(sum->state, bytes);
    }
}

static void write_hex(const unsigned char *bytes, size_t count, digest *out) {
    static const char DIGITS[] = "0123456789abcdef";
    *out = (digest){0};
    for (size_t i = 0; i < count; i++) {
        out->hex[2 * i] = DIGITS[bytes[i] / 16];
        out->hex[2 * i + 1] = DIGITS[bytes[i] % 16];
    }
}

bool hasher_finish(hasher *sum, digest *out, shf_error *error) {
    if (sum->kind == DIGEST_XXH128) {
        XXH128_canonical_t canonical;
        XXH128_canonicalFromHash(&canonical, XXH3_128bits_digest(sum->state));
        write_hex(canonical.digest, sizeof canonical.digest, out);
        return true;
    }
    unsigned char bytes[DIGEST_LENGTH / 2];
    if (sum->failed || EVP_DigestFinal(sum->state, bytes, NULL) != 1) {
        return fail_run(error, "libcrypto could not compute a SHA-256 digest");
    }
    write_hex(bytes, sizeof bytes, out);
    return true;
}

void hasher_clear(hasher *sum) {
    if (sum->kind == DIGEST_SHA256) {
        EVP_MD_CTX_free(sum->state);
    } else if (sum->state != NULL) {
        XXH3_freeState(sum->state);
    }
    *sum = (hasher){0};
}

bool digest_with(digest_kind kind, text bytes, digest *out, shf_error *error) {
    hasher sum;
    bool ok = hasher_start(&sum, kind, ISA_PORTABLE, error);
    if (ok) {
        hasher_add(&sum, bytes);
        ok = hasher_finish(&sum, out, error);
    }
    hasher_clear(&sum);
    return ok;
}

bool digest_of(text bytes, digest *out, shf_error *error) {
    return digest_with(DIGEST_SHA256, bytes, out, error);
}

bool digest_of_file(const char *path, const char *shown, digest *out, shf_error *error) {
    input_file file;
    bool ok = input_file_open(&file, path, shown, error) && digest_of(file.contents, out, error);
    input_file_close(&file);
    return ok;
}
